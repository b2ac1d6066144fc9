"""What one run of tests did, whichever runner made it."""

import signal
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Literal, NamedTuple

from reviewer.runners.process import Ended

Outcome = Literal["passed", "failed", "skipped"]
_GRAVITY: dict[Outcome, int] = {"passed": 0, "skipped": 1, "failed": 2}


class Result(NamedTuple):
    outcome: Outcome
    message: str = ""
    path: str | None = None
    line: int | None = None

    @property
    def cause(self) -> str:
        return self.message.strip().partition("\n")[0]


class ChangedResult(NamedTuple):
    """An expression of a test, with its value on the base and at the head."""

    subject: str
    before: str
    now: str


class Case(NamedTuple):
    """Where a test is defined. `name` is dotted, and has no parameters."""

    path: str
    name: str


class Statement(NamedTuple):
    """A statement's own lines, without those of any block that it holds."""

    line: int
    last_line: int
    column: int


class Traced(NamedTuple):
    """What a run did with one changed statement."""

    path: str
    statement: Statement
    has_run: bool
    # It ran while the tests were being loaded.
    at_import: bool
    # Tests that did not run it may still depend on it: through a fixture, a cache or another process.
    is_shared: bool


class TestTrace(NamedTuple):
    # The statements that it ran, by their position in the record's `traced`.
    statements: list[int]
    seconds: float
    starts_processes: bool


def path_in_project(text: str) -> str | None:
    """Return a runner's path as git would write it, or None if it leads elsewhere."""
    # The Windows flavour reads both kinds of slash, and a report may come from any system.
    path = PureWindowsPath(text)
    return path.as_posix() if path.parts and not path.anchor and ".." not in path.parts else None


def moved_id(test: str, path: str, new_path: str) -> str:
    """Return a test's id once its file is renamed. Ids start from the runner's root, not the repository's."""
    written = test.partition("::")[0]
    if not path.endswith(written):
        return test
    return new_path.removeprefix(path.removesuffix(written)) + test.removeprefix(written)


@dataclass
class Record:
    results: dict[str, Result] = field(default_factory=dict)
    # The tests that the runner meant to run, where it tells.
    collected: dict[str, Case] = field(default_factory=dict)
    # Those that it found, and an option or a hook then took out.
    deselected: dict[str, Case] = field(default_factory=dict)
    # Tests that were reported as passed or skipped, with what they raised.
    rewritten: dict[str, Result] = field(default_factory=dict)
    # Tests that failed, and passed when the runner itself tried them again.
    flaky: list[str] = field(default_factory=list)
    # Where a test that must fail was not reported as failed.
    surviving_canaries: list[Result] = field(default_factory=list)
    # Whether it stopped before all tests had run, and claimed success.
    left_early: bool = False
    # Whether the process died by a signal, or ended in the middle of the run with no report.
    crashed: bool = False
    # The test, or else the file, that was in progress when the process died or was stopped.
    running: str | None = None
    # Files that were loaded from outside the code under test.
    leaked: list[str] = field(default_factory=list)
    # Whether it reported failures, and yet ended with exit code 0.
    exit_code_overwritten: bool = False
    # The error of something that every test needs, such as a conftest or the set-up command.
    setup_failure: Result | None = None
    # Whether nothing is known but the exit code. A failure then stands under the command's name.
    exit_code_only: bool = False
    # The ids that steps with only an exit code would have had, had they failed. They count as no tests.
    passed_steps: list[str] = field(default_factory=list)
    traced: list[Traced] = field(default_factory=list)
    test_traces: dict[str, TestTrace] = field(default_factory=dict)
    # The files of which `traced` cannot be trusted, each with the reason.
    untraced: dict[str, str] = field(default_factory=dict)
    # How long someone else's run took, if its report tells.
    reported_seconds: float | None = None
    notes: list[str] = field(default_factory=list)
    ended: Ended | None = None
    # Why the results may not be the whole story.
    gap: str | None = None

    def add(self, test: str, result: Result) -> None:
        """Of several results for one test, keep the gravest."""
        known = self.results.get(test)
        if known is None or _GRAVITY[result.outcome] > _GRAVITY[known.outcome]:
            self.results[test] = result

    def outcome_of(self, test: str) -> Outcome | None:
        return self.results[test].outcome if test in self.results else None

    def path_of(self, test: str) -> str | None:
        """Return a test's file. A file that could not be collected stands for its tests."""
        return self.collected[test].path if test in self.collected else self.results[test].path

    def files_not_collected(self) -> dict[str | None, Result]:
        """Return the files that were skipped or broken as a whole, each with its result."""
        return {result.path: result for test, result in self.results.items() if test not in self.collected}

    def selection_paths(self, tests: Iterable[str]) -> dict[str, None]:
        """Return the files of these tests, as a selection's `paths`."""
        return dict.fromkeys(self.path_of(test) or "." for test in tests)

    def tests_up_to(self, tests: Iterable[str]) -> list[str]:
        """Return the collected tests in their order, as far as the last of these."""
        order = list(self.collected)
        wanted = set(tests)
        last = max(position for position, test in enumerate(order) if test in wanted)
        return order[: last + 1]

    def describe_crash(self) -> str:
        exit_code = (self.ended and self.ended.exit_code) or 0
        if -exit_code in signal.valid_signals():
            return f"the test process died ({signal.strsignal(-exit_code)})"
        return f"the test process broke off with exit code {exit_code}"

    @property
    def stopped(self) -> str | None:
        """Why we ended the run, if we did."""
        return self.ended.stopped if self.ended else None

    def having(self, outcome: Outcome) -> list[str]:
        return [test for test, result in self.results.items() if result.outcome == outcome]
