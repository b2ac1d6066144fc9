"""The Python suites that a change calls for, and the changed files for which each speaks."""

import re
from collections import defaultdict
from functools import cache, cached_property
from posixpath import basename, dirname, join, normpath, relpath

from reviewer.languages.python.requirements import is_lock_file, is_manifest
from reviewer.languages.python.tests.pytest_settings import SETTINGS_FILES
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import text_of
from reviewer.runners.discovery import is_data_file
from reviewer.runners.python.monorepo import PACKAGING_FILES, Monorepo, folders_above, reachable

_PYTHON = (".py", ".pyi", ".pyx", ".pxd", ".pxi")
# Code that a Python project loads or starts, and that has no tests of its own.
_SUPPORT = (".sql", ".sh", ".bash", ".html", ".css", ".j2", ".jinja", ".jinja2", ".proto")
_EXTENSION_SOURCE = re.compile(r"\.(c|cc|cpp|cxx|cu|h|hpp|f|f90|rs)$|(^|/)Cargo\.(toml|lock)$")
_BUILDS_EXTENSION = re.compile(r"Extension\b|ext.modules|[Cc]ython|maturin|mesonpy|scikit.build|cffi|.rust\b")
_OTHER_MANIFESTS = ("package.json", "Cargo.toml", "go.mod", "pom.xml", "build.gradle", "Gemfile")
_OTHER_PACKAGING = re.compile(r"package-lock\.json|pnpm-.*\.yaml|(yarn|bun|Cargo|Gemfile)\.lock|go\.sum")
_NOT_LIBRARIES = {"tests", "test", "conftest", "setup", "noxfile", "docs", "src"}


class Affected:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._head = reading.change.head
        self.monorepo = Monorepo(self._head)
        self._modules_of = cache(_modules_of)
        self._dependents_of = cache(self._find_dependents)
        # By the folder in which each suite runs.
        self.covers: dict[str, list[str]] = defaultdict(list)
        self.called_for: set[str] = set()
        for file in reading.files:
            self._add(file)

    def _add(self, file: SourceFile) -> None:
        project = self.monorepo.owner(file.path)
        is_covered = self._is_pythons(file.path, project)
        if not is_covered and not self._may_be_read(file.path, project):
            return
        is_prose = file.role == "docs" or file.path.startswith(".github/")
        suites = self._suites_for(file, is_prose)
        if is_covered and not suites and not is_prose and self._needs_tests(file, project):
            # Its own run finds no tests, and says so. Another project's pass must not stand for it.
            suites = {project}
        for suite in suites:
            if is_covered:
                self.covers[suite].append(file.path)
        if not is_prose:
            # Any project may load a file that belongs to none.
            is_shared = is_covered and not suites and file.role == "implementation"
            self.called_for.update(self.monorepo.suites if is_shared else suites)

    def _suites_for(self, file: SourceFile, is_prose: bool) -> set[str]:
        monorepo = self.monorepo
        projects = [monorepo.owner(file.path), monorepo.owner(file.old_path)]
        is_test = file.role == "test" and basename(file.old_path).startswith("test_")
        if len(monorepo.files) == 1:
            return {"."}
        if not is_prose and not is_test:
            projects += self._steered_by(file.path)
            if file.old_path not in self._head:
                projects.append(self._base.owner(file.old_path))
            projects = reachable(projects, self._dependents_of)
        suites = [monorepo.suite_of(project) for project in projects if project in monorepo.files]
        return {suite for suite in suites if suite}

    def _needs_tests(self, file: SourceFile, project: str) -> bool:
        if file.path not in self._head:
            return False
        # The root also holds whatever belongs to no project.
        return project != "." or (file.path.endswith(_PYTHON) and "." in self.monorepo.names)

    def _steered_by(self, path: str) -> list[str]:
        """List the projects beneath a shared file, such as a workspace's lock file or a `conftest.py`."""
        if not (
            basename(path) in ("conftest.py", *SETTINGS_FILES) or is_manifest(path) or is_lock_file(path)
        ):
            return []
        folder = dirname(path) or "."
        return [project for project in self.monorepo.files if folder in folders_above(project)]

    @cached_property
    def _base(self) -> Monorepo:
        return Monorepo(self._reading.change.base)

    def _find_dependents(self, project: str) -> set[str]:
        """Find the projects that declare this one or import it. The change may have deleted it."""
        monorepo = self.monorepo
        dependents = {other for other in monorepo.files if project in monorepo.needs(other)}
        modules = self._modules_of(monorepo, project) | self._modules_of(self._base, project)
        if not modules:
            return dependents
        names = "|".join(sorted(map(re.escape, modules)))
        imports = re.compile(rf"^[ \t]*(?:from|import) +({names})\b", re.MULTILINE)
        for path in self._reading.head_files_holding(modules, "*.py"):
            importer = monorepo.owner(path)
            if importer == project or importer in dependents:
                continue
            imported = set(imports.findall(text_of(self._head.blob(path))))
            if imported - self._modules_of(monorepo, importer):
                dependents.add(importer)
        return dependents

    def _is_pythons(self, path: str, project: str) -> bool:
        """Whether a file is the project's code, or its data, and no part of another language's project."""
        if path.endswith(_PYTHON):
            return True
        if _EXTENSION_SOURCE.search(path) and self._builds_extension(project):
            return True
        if basename(path) in _OTHER_MANIFESTS or _OTHER_PACKAGING.fullmatch(basename(path)):
            return self._reading.roles.is_sample(path)
        if self._other_project(path, project) not in (None, project):
            return self._reading.roles.is_sample(path)
        if path.endswith(_SUPPORT) or not self._reading.roles.is_source(path):
            return True
        return self._reading.roles.is_sample(path)

    def _may_be_read(self, path: str, project: str) -> bool:
        """Whether Python may serve or start a file of another language."""
        if self._other_project(path, project) is None:
            return True
        if is_data_file(self._reading, path) and self._reading.head_files_holding([basename(path)], "*.py"):
            return True
        return any(join(folder, "__init__.py") in self._head for folder in folders_above(path))

    def _other_project(self, path: str, project: str) -> str | None:
        """Find the folder of another language's project that holds a file, within this project."""
        for folder in folders_above(path):
            if any(normpath(join(folder, name)) in self._head for name in _OTHER_MANIFESTS):
                return folder
            if folder == project:
                break
        return None

    def _builds_extension(self, project: str) -> bool:
        blobs = [self._head.blob(normpath(join(project, name))) for name in PACKAGING_FILES]
        return any(_BUILDS_EXTENSION.search(text_of(blob)) for blob in blobs)


def _modules_of(monorepo: Monorepo, project: str) -> set[str]:
    """List the names under which other projects could import this one."""
    modules = set()
    for path in monorepo.files.get(project, []):
        if path.endswith(_PYTHON):
            inside = relpath(path, project).removeprefix("src/")
            modules.add(re.split(r"[/.]", inside)[0])
    if modules:
        modules.add(project.replace("/", "."))
    return {name for name in modules - _NOT_LIBRARIES if re.fullmatch(r"\w[\w.]*", name)}
