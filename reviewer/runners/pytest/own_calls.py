"""The calls of pytest in a project's own test command that run more than plain `pytest` does."""

import re
import shlex
from collections.abc import Iterator
from posixpath import join, normpath

from reviewer.model.results import Incomplete
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.runners.python.collection import Collection
from reviewer.runners.unittest.files import ProjectFiles
from reviewer.runners.unittest.scripts import ways_to_test_locally

_CALL = re.compile(r"(?<![\w.=-])pytest(?=\s|$)([^\n;&|]*)")
_INSTALLS = re.compile(r"\b(install|add|sync)\b")
_TAKES_A_PATH = ("--cov", "--cov-config", "--ignore", "--ignore-glob", "--deselect", "--rootdir", "-c")
_DOCTEST_FLAGS = ("--doctest-modules", "--doctest-glob")


def calls_left_out(reading: Reading, folder: str, paths: list[str]) -> list[Incomplete]:
    """Name each such call, if the change has code among `paths` that it could fail on."""
    code_paths = [file.path for file in reading.files if file.path in paths and file.role == "implementation"]
    if not code_paths:
        return []
    files = ProjectFiles(reading.change.head, folder)
    collection = Collection(reading.change.head, folder)
    entries = []
    for arguments in _own_calls(files):
        if _reaches_further(arguments, files, collection):
            call = code(shlex.join(["pytest", *arguments]), 100)
            why = "plain `pytest` leaves those out; add them to its settings, or set `test_command`"
            entries.append(Incomplete(what=f"running the tests of {call}", why=why, paths=tuple(code_paths)))
    return entries


def _own_calls(files: ProjectFiles) -> list[list[str]]:
    for scripts in ways_to_test_locally(files):
        calls: list[list[str]] = []
        for script in scripts:
            if script.folder == ".":
                calls += _calls_in(script.lines)
        if calls:
            return calls
    return []


def _calls_in(lines: str) -> Iterator[list[str]]:
    for line in lines.replace("\\\n", " ").splitlines():
        for call in _CALL.finditer(line):
            if not _INSTALLS.search(line, endpos=call.start()):
                yield call[1].replace('"', "").replace("'", "").split()


def _reaches_further(arguments: list[str], files: ProjectFiles, collection: Collection) -> bool:
    for before, argument in zip(["", *arguments], arguments, strict=False):
        flag = argument.partition("=")[0]
        if flag in _DOCTEST_FLAGS and not collection.has_option(flag):
            return True
        if before in _TAKES_A_PATH:
            continue
        place = normpath(argument)
        named = [path for path in files.test_files if path == place or path.startswith(f"{place}/")]
        if named and not any(collection.reaches(normpath(join(files.folder, path))) for path in named):
            return True
    return False
