"""What the gate asks of a test runner, and what a runner's discovery returns."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple, Protocol

from reviewer.git.change import ChangedFile
from reviewer.model.mutant import Mutant
from reviewer.runners.record import ChangedResult, Record, Result

# Files to write over a checkout. None removes one.
Overlay = Mapping[str, bytes | None]


class SetupFailed(Exception):
    """A checkout could not be made ready for its tests. The gate turns this into a record.

    The message is a clause, with outside text in code spans: "`setup_command` failed with `...`".
    """


class Ability(Enum):
    """What a runner may be able to do besides one whole run. Each value follows the word "cannot"."""

    RERUN = "run tests again"
    SELECT_TESTS = "select tests"
    LIST_TESTS = "list tests"
    TRACE_LINES = "trace lines"


class Selection(NamedTuple):
    """Which tests to run, of those that the project's own options leave. None sets no limit."""

    # Files and folders from the checkout's root, each with the bare names of the tests to run there.
    paths: Mapping[str, Sequence[str] | None] | None = None
    tests: Sequence[str] | None = None
    list_only: bool = False
    # Add tests that must fail, to expose rewritten results. A run of everything always has them.
    with_canaries: bool = False
    # The lines whose statements to trace, by file.
    traced: Mapping[str, Sequence[int]] | None = None
    stops_at_first_failure: bool = False
    # Stop at the first failure, limit memory, and give the run a temporary folder of its own.
    is_for_mutant: bool = False


EVERYTHING = Selection()


class Screening(NamedTuple):
    mutant: Mutant
    # The tests to try, likeliest killer first, each with the time after which it counts as hung.
    seconds_by_test: Mapping[str, float]


class Runner(Protocol):
    """One way to run one suite. Inherit from this for the defaults."""

    # As it stands in a sentence: "pytest", "a test command".
    name: str
    # Shown during the first run.
    activity: str = "Running the tests"
    # For the review's `tests.source` and `tests.python`.
    source: str | None
    python: str | None = None
    abilities: frozenset[Ability] = frozenset()
    # Whether a traced run takes about as long as a plain one.
    traces_cheaply: bool = False
    # The family of languages in which its tests are written. None stands for any.
    family: str | None = None

    def run(self, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
        """Run tests in a new checkout. What keeps them from running is the record's `gap`."""

    def screen(
        self, commit: str, seconds: float, paths: Sequence[str], screenings: Sequence[Screening]
    ) -> list[int]:
        """Try mutants in a quicker way than a run for each, and return the positions of those killed.

        `paths` are the files of their tests. The other mutants have not survived yet.
        """
        return []

    def is_installed(self) -> bool:
        return True

    def describe_environment(self) -> str | None:
        """Describe what, besides the tree, decides a run. With None, a pass is never reused."""
        return None

    def remedy(self, cause: str) -> str | None:
        """Say what to do about a failure, if the environment caused it."""
        return None

    def is_missing_name(self, cause: str) -> bool:
        """Whether a test failed because a module, member or parameter does not exist."""
        return False

    def missing_module(self, cause: str) -> str | None:
        """Return the last name of the module that a test could not import, without an extension."""
        return None

    def evidence(self, failure: Result) -> str:
        """Return the part of a failure's message that shows what differed."""
        return failure.cause

    def changed_result(self, assertion: str, failure: Result) -> ChangedResult | None:
        """Read an assertion that passed on the base, with its failure, if it compares a result to a value."""
        return None

    def is_hook_file(self, path: str) -> bool:
        """Whether the runner loads this file unasked, for all the tests in and below its folder."""
        return False

    def changes_settings(self, file: ChangedFile) -> bool:
        """Whether a changed file gives the runner other settings."""
        return False


class Suite(NamedTuple):
    """Tests that a change calls for."""

    runner: Runner
    # The changed files for which its result speaks.
    covers: tuple[str, ...]


class RunnerOptions(NamedTuple):
    """What the caller, rather than the project's settings, says about running tests."""

    python: str | None = None
    junit: tuple[str, ...] = ()
    command_writes_junit: bool = False
