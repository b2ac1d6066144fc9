"""The files, classes and functions that pytest collects, or unittest where pytest has no settings."""

import ast
import re
from collections.abc import Hashable, Iterator, Sequence
from fnmatch import fnmatchcase
from posixpath import basename, dirname, join, normpath, splitext
from typing import Any, NamedTuple

from reviewer.git.snapshot import Snapshot
from reviewer.languages.python.edits import Function, definitions_in, side_of
from reviewer.languages.python.nodes import dotted
from reviewer.languages.python.tests.ignored_paths import ignored_by
from reviewer.languages.python.tests.pytest_settings import IGNORE_OPTION, SETTINGS_FILES, settings_in
from reviewer.model.test_records import Test
from reviewer.prose import code, listing
from reviewer.reading.collection import Exclusion, folders_above, relative
from reviewer.reading.reading import Reading
from reviewer.reading.search import times_named
from reviewer.reading.version import Version

_DEFAULTS = {
    "python_files": "test_*.py *_test.py",
    "python_classes": "Test",
    "python_functions": "test",
    "norecursedirs": "*.egg .* _darcs build CVS dist node_modules venv {arch}",
}


class _Settings(NamedTuple):
    # The file that holds them, if there is one.
    path: str
    table: dict[str, Any]

    def words(self, name: str) -> list[str]:
        value = self.table.get(name, _DEFAULTS.get(name, ""))
        return list(map(str, value)) if isinstance(value, list) else str(value).split()

    def exclusion(self, name: str, why: str) -> Exclusion:
        return Exclusion(why, self.path, name) if name in self.table else Exclusion(why)


class PythonCollection:
    def __init__(self, reading: Reading, commit: Snapshot) -> None:
        self._reading = reading
        self._commit = commit
        self._settings_by_folder: dict[str, _Settings] = {}
        self._file_exclusions: dict[str, Exclusion | None] = {}

    def file_exclusion(self, path: str) -> Exclusion | None:
        if path not in self._file_exclusions:
            self._file_exclusions[path] = self._find_file_exclusion(path)
        return self._file_exclusions[path]

    def _find_file_exclusion(self, path: str) -> Exclusion | None:
        settings = self._settings_in(dirname(path))
        return (
            self._by_file_name(path, settings)
            or self._by_folder(path, settings)
            or _by_arguments(path, settings)
            or self._by_conftest(path)
        )

    def test_exclusion(self, version: Version, test: Test) -> Exclusion | None:
        settings = self._settings_in(dirname(version.path))
        classes = version.once(_classes_in)
        for group in test.groups[1:]:
            node = classes[group.name]
            if _may_be_test_case(node, classes):
                return None
            # Another class may inherit its tests.
            if node.name in version.once(_inherited_names):
                return None
            if not _matches_name(node.name, settings.words("python_classes")):
                return settings.exclusion("python_classes", f"{group.shown} is not named as a test class")
            if any(isinstance(member, Function) and member.name == "__init__" for member in node.body):
                return Exclusion(f"{group.shown} has an `__init__`")
        if not _matches_name(test.title, settings.words("python_functions")):
            return settings.exclusion("python_functions", "`python_functions` does not match")
        return None

    def naming(self, path: str) -> Hashable:
        settings = self._settings_in(dirname(path))
        return tuple(settings.words("python_classes")), tuple(settings.words("python_functions"))

    def brings_in(self, user: Version, path: str, test: Test) -> bool:
        module = re.escape(splitext(basename(path))[0])
        if not re.search(rf"(?m)^\s*(from|import) .*\b{module}\b", user.text):
            return False
        takes_all = re.search(rf"\b{module} import \*", user.text) is not None
        return takes_all or times_named(test.name.partition(".")[0], user.text) > 0

    def _by_file_name(self, path: str, settings: _Settings) -> Exclusion | None:
        patterns = settings.words("python_files")
        if path.endswith(".py") and any(_matches_path(path, pattern) for pattern in patterns):
            return None
        is_for_unittest = not settings.path and fnmatchcase(basename(path), "test*.py")
        if is_for_unittest and "TestCase" in self._reading.version(self._commit, path).text:
            return None
        shown = listing([code(pattern) for pattern in patterns])
        return settings.exclusion("python_files", f"test files are named {shown}")

    def _by_folder(self, path: str, settings: _Settings) -> Exclusion | None:
        top = dirname(settings.path)
        starts = [normpath(join(top, entry)) for entry in settings.words("testpaths")]
        # pytest passes over the entries that do not exist.
        starts = [start for start in starts if "*" in start or start in self._commit or start == "."]
        for place in (path, *folders_above(path)):
            if any(_is_start(place, start) for start in starts):
                return None
            if place == top:
                break
            # A project of its own is tested from its own folder.
            if any(join(place, name) in self._commit for name in ("pyproject.toml", "setup.py")):
                return None
            for pattern in settings.words("norecursedirs"):
                if place != path and _matches_path(place, pattern):
                    return settings.exclusion("norecursedirs", f"`norecursedirs` has {code(pattern)}")
        return settings.exclusion("testpaths", "it is outside `testpaths`") if starts else None

    def _by_conftest(self, path: str) -> Exclusion | None:
        for folder in folders_above(path):
            conftest = self._reading.version(self._commit, join(folder, "conftest.py"))
            for variable, entry in conftest.once(ignored_by):
                if _is_within(path, normpath(join(folder, entry))):
                    why = f"`{variable}` has {code(entry)}"
                    return Exclusion(why, conftest.path, basename(entry))
        return None

    def _settings_in(self, folder: str) -> _Settings:
        if folder not in self._settings_by_folder:
            self._settings_by_folder[folder] = self._find_settings(folder)
        return self._settings_by_folder[folder]

    def _find_settings(self, folder: str) -> _Settings:
        for name in SETTINGS_FILES:
            version = self._reading.version(self._commit, join(folder, name))
            table = settings_in(name, version.text) if version.blob else None
            if table is not None:
                return _Settings(version.path, table)
        return self._settings_in(dirname(folder)) if folder else _Settings("", {})


def _by_arguments(path: str, settings: _Settings) -> Exclusion | None:
    for entry in IGNORE_OPTION.findall(" ".join(settings.words("addopts"))):
        if _is_within(relative(path, dirname(settings.path)), normpath(entry)):
            return Exclusion(f"`addopts` ignores {code(entry)}", settings.path, entry)
    return None


def _is_start(place: str, start: str) -> bool:
    patterns = (start, start.replace("**/", ""))
    return any(fnmatchcase(place or ".", pattern) for pattern in patterns)


def _is_within(path: str, pattern: str) -> bool:
    return fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*")


def _matches_path(path: str, pattern: str) -> bool:
    if "/" in pattern:
        return fnmatchcase(f"/{path}", f"*/{pattern}")
    return fnmatchcase(basename(path), pattern)


def _matches_name(name: str, patterns: Sequence[str]) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)


def _classes_in(version: Version) -> dict[str, ast.ClassDef]:
    definitions = definitions_in(version.once(side_of).pruned)
    return {name: node for name, node in definitions if isinstance(node, ast.ClassDef)}


def _inherited_names(version: Version) -> set[str]:
    bases = re.findall(r"class \w+\(([^)]*)", version.text)
    return set(re.findall(r"\w+", " ".join(bases)))


def _may_be_test_case(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> bool:
    """Whether a class may be collected under any name: it says so, or has a base from elsewhere."""
    for ancestor in _lineage(node, classes):
        if any(_is_foreign(base, ancestor, classes) for base in ancestor.bases):
            return True
        for member in ancestor.body:
            if isinstance(member, ast.Assign) and dotted(member.targets[0]) == "__test__":
                return True
    return False


def _lineage(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> Iterator[ast.ClassDef]:
    yield node
    for base in node.bases:
        parent = classes.get(dotted(base))
        if parent and parent.lineno < node.lineno:
            yield from _lineage(parent, classes)


def _is_foreign(base: ast.expr, child: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> bool:
    name = dotted(base)
    return name != "object" and (name not in classes or name == child.name)
