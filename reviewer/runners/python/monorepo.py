"""The Python projects of a commit: which needs which, and where the tests of each run."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from posixpath import basename, dirname, join, normpath

from packaging.utils import canonicalize_name

from reviewer.git.snapshot import Snapshot
from reviewer.languages.python.requirements import declared_in, is_manifest, project_name
from reviewer.languages.python.tests.pytest_settings import PYTEST_FILES
from reviewer.runners.python.collection import Collection

PACKAGING_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_APPLICATION_FILES = ("requirements.txt", "Pipfile")
# A project under one of these is material for another project's tests or readers.
_SAMPLE = re.compile(
    r"(^|/)(tests?|testing|test_?data|fixtures?|examples?|samples?|demos?|docs?|templates?|_?vendor"
    r"|third_party|node_modules)/|\{\{"
)


def is_sample(path: str) -> bool:
    return _SAMPLE.search(path) is not None


def folders_above(path: str) -> list[str]:
    """List the folders that hold a path, the nearest first. The root is "."."""
    folders = []
    while path != ".":
        path = dirname(path) or "."
        folders.append(path)
    return folders


def reachable(start: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> list[str]:
    found = list(dict.fromkeys(start))
    for folder in found:
        found += sorted(set(neighbours(folder)) - set(found))
    return found


class Monorepo:
    """A project is known by its folder. The root always is one, and often the only one."""

    def __init__(self, commit: Snapshot) -> None:
        self.commit = commit
        self.paths = sorted(path for path, _ in commit.blobs())
        self.collection = cache(lambda folder: Collection(commit, folder))
        self.needs = cache(self._needs)
        self.suite_of = cache(self._suite_of)
        self.files: dict[str, list[str]] = {folder: [] for folder in self._find_folders()}
        for path in self.paths:
            self.files[self.owner(path)].append(path)

    def owner(self, path: str) -> str:
        return next(folder for folder in folders_above(path) if folder in self.files)

    def projects_above(self, folder: str) -> list[str]:
        return [above for above in folders_above(folder) if above in self.files]

    def is_packaged(self, folder: str) -> bool:
        return any(normpath(join(folder, name)) in self.commit for name in PACKAGING_FILES)

    @cached_property
    def names(self) -> dict[str, str]:
        """The name of each project that has one."""
        names: dict[str, str] = {}
        for folder in self.files:
            name = project_name(self.commit, folder)
            if name:
                names[folder] = canonicalize_name(name)
        return names

    @cached_property
    def suites(self) -> list[str]:
        """The folders in which test runs start."""
        return sorted({suite for suite in map(self.suite_of, self.files) if suite})

    def manifests_of(self, folder: str) -> list[str]:
        return [path for path in self.files.get(folder, []) if is_manifest(path)]

    def used_by_suite(self, suite: str) -> list[str]:
        """List the projects whose tests a run collects, and all the projects that they declare."""
        if len(self.files) == 1:
            return [suite]
        members = [folder for folder in self.files if self.suite_of(folder) == suite]
        return reachable([suite, *members], self.needs)

    def left_to_other_suites(self, suite: str) -> list[str]:
        return [other for other in self.suites if suite in folders_above(other)]

    def _needs(self, folder: str) -> set[str]:
        """Find the other projects that one declares, by name or by path."""
        declared = declared_in(self.commit, self.manifests_of(folder))
        wanted = set(map(canonicalize_name, declared.distributions))
        needed = {other for other, name in self.names.items() if name in wanted}
        for path in declared.folders:
            # A path starts where pip is run: in the project, or at the root.
            needed.add(normpath(join(folder, path)))
            if normpath(path) != ".":
                needed.add(normpath(path))
        return (needed & self.files.keys()) - {folder}

    def _suite_of(self, folder: str) -> str | None:
        """Find the folder whose run has a project's tests. None if it has no tests."""
        own = self.collection(folder)
        if own.has_settings:
            return folder if self._is_collected(folder, by=folder) else None
        for above in self.projects_above(folder):
            if self.collection(above).has_settings and self._is_collected(folder, by=above):
                return above
            if self.collection(above).has_settings or self.suite_of(above) == above:
                break
        return folder if self._is_collected(folder, by=folder) else None

    def _is_collected(self, folder: str, by: str) -> bool:
        collection = self.collection(by)
        return any(collection.is_test_file(path) and collection.reaches(path) for path in self.files[folder])

    def _find_folders(self) -> list[str]:
        markers = [*PACKAGING_FILES, *PYTEST_FILES]
        if not self.is_packaged(".") and not self.collection(".").has_settings:
            markers += _APPLICATION_FILES
        folders = {"."}
        for path in self.paths:
            name = basename(path)
            if name not in markers or is_sample(path):
                continue
            # Inside a package, `setup.py` is one more module.
            is_in_package = join(dirname(path), "__init__.py") in self.commit
            if not is_in_package or name not in ("setup.py", *_APPLICATION_FILES):
                folders.add(dirname(path) or ".")
        return sorted(folders)
