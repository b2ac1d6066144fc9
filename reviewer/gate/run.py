"""One suite on its way through the gate: what the stages read, and what they add."""

import time
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from reviewer.gate.judge import judge
from reviewer.gate.plan import TestPlan
from reviewer.gate.suite_change import SuiteChange
from reviewer.model.hit import Hit
from reviewer.model.mutant import Mutant
from reviewer.model.results import Incomplete, TestFailure, TestOutcome
from reviewer.progress import Progress
from reviewer.reading.reading import Reading
from reviewer.runners.record import Record, Result
from reviewer.runners.runner import Overlay, Runner, Selection, SetupFailed, Suite

_NO_TIME = "no time was left"


def run_once(runner: Runner, commit: str, seconds: float, selection: Selection, overlay: Overlay) -> Record:
    """Run tests. A checkout that cannot be made ready gives a record too."""
    try:
        return runner.run(commit, seconds, selection, overlay)
    except SetupFailed as error:
        return Record(gap=str(error), setup_failure=Result("failed", str(error)))


class Survivor(NamedTuple):
    mutant: Mutant
    definition: str
    # How many tests pass with it: those that run its line, or all of them if its result is shared.
    passing: int
    is_shared: bool


class GateRun:
    def __init__(self, reading: Reading, suite: Suite, plan: TestPlan, progress: Progress) -> None:
        self.reading = reading
        self.change = reading.change
        self.suite = suite
        self.runner = suite.runner
        self.plan = plan
        self.progress = progress

        # The first run, of all the head's tests.
        self.record = Record()
        self.reused = False
        # The files and folders to which it was limited, where other results give the verdict.
        self.scope: dict[str, None] | None = None

        self.outcome = TestOutcome(status="not-run")
        self.is_tampered = False
        self.notes: list[str] = []
        self.hits: list[Hit] = []
        self.unrun_lines: dict[str, frozenset[int]] = {}
        self.survivors: dict[Mutant, Survivor] = {}
        self.incomplete: list[Incomplete] = []

    def anew(self) -> "GateRun":
        """Return a run of the same suite that has not started."""
        run = GateRun(self.reading, self.suite, self.plan, self.progress)
        run.suite_change = self.suite_change
        return run

    @cached_property
    def suite_change(self) -> SuiteChange:
        return SuiteChange(self.reading, self.suite)

    @property
    def has_base(self) -> bool:
        return len(self.change.base.tree) > 0

    def start_from(self, record: Record) -> None:
        self.record = record
        self.outcome = judge(record)

    def time_left(self, limit: float) -> float:
        """Return the seconds that a run may take, within its own limit and the plan's deadline."""
        return min(limit, round(self.plan.deadline - time.monotonic(), 1))

    @property
    def time_for_whole_run(self) -> float:
        """The limit of a run that the status depends on, and that may have to repeat the whole suite."""
        settings = self.reading.settings
        first = self.record.ended.seconds if self.record.ended else 0
        return max(settings.extra_run_timeout, min(settings.test_timeout, round(2 * first)))

    def run_tests(
        self,
        what: str,
        commit: str,
        selection: Selection,
        overlay: Overlay | None = None,
        *,
        limit: float | None = None,
        may_hang: bool = False,
    ) -> Record:
        """Make a further run. One that runs out of time is listed as not done, unless it `may_hang`.

        Each has a new checkout: what an earlier run wrote, a snapshot or a `.pyc`, could decide this one.
        """
        limit = limit or self.reading.settings.extra_run_timeout
        seconds = self.time_left(limit)
        if seconds <= 0:
            self.not_done(what, _NO_TIME)
            return Record(gap=_NO_TIME)
        self.progress(what.capitalize())
        record = run_once(self.runner, commit, seconds, selection, overlay or {})
        if record.stopped and not may_hang:
            setting = "extra_run_timeout" if seconds == limit else "hook_timeout"
            self.not_done(what, f"{record.stopped}; see `{setting}`")
        return record

    def report_gap(self, what: str, record: Record) -> None:
        """List a further run as not done if it broke off by itself."""
        if record.gap and record.gap != _NO_TIME and not record.stopped:
            self.not_done(what, record.gap)

    def fail(self, failure: TestFailure) -> None:
        """Blame the change for something that kept the tests from giving a result."""
        self.outcome = replace(self.outcome, status="failed", failed=(failure.test,), failures=(failure,))

    def not_done(self, what: str, why: str, paths: Sequence[str] = ()) -> None:
        self.incomplete.append(Incomplete(what=what, why=why, paths=tuple(paths)))
