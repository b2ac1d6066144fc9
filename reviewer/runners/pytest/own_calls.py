"""What a project's own test command checks and plain `pytest` does not.

A run takes over the options that it can. The other calls are named as not run.
"""

import re
import shlex
from collections.abc import Iterator
from functools import cached_property
from posixpath import join, normpath

from reviewer.git.snapshot import Snapshot
from reviewer.model.results import Incomplete
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.runners.python.collection import Collection
from reviewer.runners.unittest.files import ProjectFiles
from reviewer.runners.unittest.scripts import Script, ways_to_test_in_ci, ways_to_test_locally

_PYTEST = re.compile(r"(?<![\w.=-])py\.?test(?=\s|$)([^\n;&|]*)")
_DOCTEST = re.compile(r"\s-m\s+doctest(?=\s)([^\n;&|]*)")
_RUNS_NOTHING = re.compile(r"\b(install|add|sync|echo)\b")
_COMMENT = re.compile(r"(^|\s)#.*")
_TAKES_A_PATH = ("--cov", "--cov-config", "--ignore", "--ignore-glob", "--deselect", "--rootdir", "-c")
_TAKES_A_VALUE = (*_TAKES_A_PATH, "--doctest-glob", "--doctest-report", "-W")
_DOCTEST_FLAGS = ("--doctest-modules", "--doctest-glob")
_CHOOSES_OR_CONFIGURES = re.compile(r"--(ignore|deselect|override-ini|pyargs|rootdir)|-[ckmop]")
_NEEDS_A_SHELL = re.compile(r"[${`]")
_MAX_IGNORED = 200


class OwnCalls:
    """The calls of one project at one commit. A call is its arguments, each option joined to its value."""

    def __init__(self, commit: Snapshot, folder: str) -> None:
        self._files = ProjectFiles(commit, folder)
        self._collection = Collection(commit, folder)

    @cached_property
    def options(self) -> list[str]:
        """The filters for warnings and the options for doctests that a run takes over."""
        options = []
        # A filter of one call among several may be meant for its tests alone.
        if len(self._local_calls) == 1:
            options += [argument for argument in self._local_calls[0] if argument.startswith("-W")]
        for call in self._calls:
            if self._adds_doctests(call):
                options += self._doctest_options(call)
        return [option for option in dict.fromkeys(options) if not _NEEDS_A_SHELL.search(option)]

    def left_out(self) -> Iterator[tuple[list[str], str]]:
        """Yield each command whose tests a run misses, with the remedy."""
        for call in self._calls:
            misses_doctests = self._adds_doctests(call) and not self._doctest_options(call)
            if misses_doctests or self._names_other_tests(call):
                why = "plain `pytest` leaves those out; add them to its settings, or set `test_command`"
                yield ["pytest", *call], why
        if any(self._collection.has_option(flag) for flag in _DOCTEST_FLAGS):
            return
        for call in self._first_calls(_DOCTEST):
            why = "plain `pytest` runs no doctests; add them to its settings, or set `test_command`"
            yield ["python", "-m", "doctest", *call], why

    @cached_property
    def _local_calls(self) -> list[list[str]]:
        return self._first_calls(_PYTEST)

    @cached_property
    def _calls(self) -> list[list[str]]:
        calls = list(self._local_calls)
        # CI's other calls often need its services, or are no tests of every change.
        for job in ways_to_test_in_ci(self._files):
            for call in _calls_in(job, _PYTEST):
                if self._adds_doctests(call) and call not in calls:
                    calls.append(call)
        return calls

    def _first_calls(self, program: re.Pattern[str]) -> list[list[str]]:
        for scripts in ways_to_test_locally(self._files):
            calls = _calls_in(scripts, program)
            if calls:
                return calls
        return []

    def _adds_doctests(self, call: list[str]) -> bool:
        flags = [argument.partition("=")[0] for argument in call]
        return any(flag in _DOCTEST_FLAGS and not self._collection.has_option(flag) for flag in flags)

    def _doctest_options(self, call: list[str]) -> list[str]:
        """Return the options with which plain pytest runs the call's doctests, if there are such."""
        if any(_CHOOSES_OR_CONFIGURES.match(argument) for argument in call):
            return []
        options = [argument for argument in call if argument.startswith("--doctest-")]
        places = self._places(call)
        if not places or places == (self._collection.testpaths or {"."}):
            return options
        if any(option.startswith("--doctest-glob") for option in options):
            return []
        modules = [path for path in self._files.paths if path.endswith(".py")]
        named = [path for path in modules if any(_lies_in(path, place) for place in places)]
        if not named or not all(map(self._is_reached, named)):
            return []
        # pytest would import every other module too, such as a script or the manual's settings.
        others = filter(self._is_reached, sorted(set(modules) - set(named)))
        ignored = [f"--ignore={path}" for path in others if not self._collection.is_test_file(path)]
        return [*options, *ignored] if len(ignored) <= _MAX_IGNORED else []

    def _names_other_tests(self, call: list[str]) -> bool:
        for place in self._places(call):
            named = [path for path in self._files.test_files if _lies_in(path, place)]
            if named and not any(map(self._is_reached, named)):
                return True
        return False

    def _places(self, call: list[str]) -> set[str]:
        """Return the arguments that are paths, or may be. Any other word is an option's value."""
        places = set()
        for word in (normpath(argument) for argument in call if not argument.startswith("-")):
            if _NEEDS_A_SHELL.search(word) or any(_lies_in(path, word) for path in self._files.paths):
                places.add(word)
        return places

    def _is_reached(self, path: str) -> bool:
        return self._collection.reaches(normpath(join(self._files.folder, path)))


def calls_left_out(reading: Reading, own: OwnCalls, paths: list[str]) -> list[Incomplete]:
    """Name each such call, if the change has code among `paths` that it could fail on."""
    code_paths = [file.path for file in reading.files if file.path in paths and file.role == "implementation"]
    if not code_paths:
        return []
    entries = []
    for command, why in own.left_out():
        what = f"running the tests of {code(shlex.join(command), 100)}"
        entries.append(Incomplete(what=what, why=why, paths=tuple(code_paths)))
    return entries


def _calls_in(scripts: list[Script], program: re.Pattern[str]) -> list[list[str]]:
    calls = []
    for script in scripts:
        if script.folder != ".":
            continue
        for line in _COMMENT.sub("", script.lines).replace("\\\n", " ").splitlines():
            for call in program.finditer(line):
                if not _RUNS_NOTHING.search(line, endpos=call.start()):
                    calls.append(_arguments(call[1]))
    return calls


def _arguments(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError:
        # The call itself stands in quotes.
        words = text.replace('"', "").replace("'", "").split()
    arguments: list[str] = []
    for word in words:
        if arguments and arguments[-1] in _TAKES_A_VALUE and not word.startswith("-"):
            arguments[-1] += f"={word}" if arguments[-1].startswith("--") else word
        else:
            arguments.append(word)
    return arguments


def _lies_in(path: str, place: str) -> bool:
    return place in (".", path) or path.startswith(f"{place}/")
