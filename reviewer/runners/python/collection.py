"""Which files pytest collects when it starts in a folder, as far as its settings tell."""

import re
from fnmatch import fnmatchcase
from posixpath import basename, join, normpath, relpath

from reviewer.git.snapshot import Snapshot
from reviewer.languages.python.tests.pytest_settings import IGNORE_OPTION, SETTINGS_FILES, settings_in
from reviewer.reading.version import text_of

_TEST_FILE = re.compile(r"(^|/)(test_[^/]*|tests|[^/]*_test|tests?/test[^/]*)\.py$")


class Collection:
    def __init__(self, commit: Snapshot, folder: str) -> None:
        self._folder = folder
        settings = _settings_of(commit, folder)
        self.has_settings = settings is not None
        self._settings = settings or {}

    @property
    def testpaths(self) -> set[str]:
        return set(map(normpath, self._words("testpaths")))

    def is_test_file(self, path: str) -> bool:
        if not path.endswith(".py"):
            return False
        if _TEST_FILE.search(path) or self.has_option("--doctest-modules"):
            return True
        return any(fnmatchcase(basename(path), pattern) for pattern in self._words("python_files"))

    def reaches(self, path: str) -> bool:
        """Whether `testpaths`, `norecursedirs` and `--ignore` let pytest see a file."""
        inside = relpath(path, self._folder)
        testpaths = self._words("testpaths")
        if testpaths and not _lies_under(inside, testpaths):
            return False
        if _lies_under(inside, IGNORE_OPTION.findall(" ".join(self._words("addopts")))):
            return False
        skipped = self._words("norecursedirs")
        return not _lies_under(inside, [*skipped, *(f"*/{name}" for name in skipped)])

    def has_option(self, flag: str) -> bool:
        return any(word.partition("=")[0] == flag for word in self._words("addopts"))

    def _words(self, key: str) -> list[str]:
        value = self._settings.get(key, [])
        if isinstance(value, list):
            return [str(item) for item in value]
        return str(value).split()


def _settings_of(commit: Snapshot, folder: str) -> dict[str, object] | None:
    for name in SETTINGS_FILES:
        blob = commit.blob(normpath(join(folder, name)))
        if blob is None:
            continue
        settings = settings_in(name, text_of(blob))
        if settings is not None:
            return settings
    return None


def _lies_under(path: str, patterns: list[str]) -> bool:
    for pattern in map(normpath, patterns):
        if pattern == "." or fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*"):
            return True
    return False
