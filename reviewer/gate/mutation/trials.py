"""Learning whether the tests notice a mutant, within one budget for all of them."""

import time
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from reviewer.gate.mutation.targets import Target
from reviewer.gate.run import GateRun, run_once
from reviewer.runners.record import Record
from reviewer.runners.runner import Overlay, Screening, Selection

# Nearly all kills come from the first few tests.
_LIKELIEST = 20
# If the rest of the suite takes no longer, it runs too.
_CHEAP_SECONDS = 2
_ATTEMPTS = 3


class Fate(Enum):
    KILLED = auto()
    SURVIVED = auto()
    # Its tests give other results from run to run.
    UNDECIDED = auto()
    OUT_OF_TIME = auto()


class _OutOfTime(Exception):
    pass


class Trials:
    def __init__(self, run: GateRun) -> None:
        self._run = run
        self._record = run.record
        self._deadline = time.monotonic() + run.time_left(run.reading.settings.mutation_timeout)
        self._suite_seconds = self._record.ended.seconds if self._record.ended else 0
        self._start_seconds = max(0, self._suite_seconds - sum(map(self._seconds_of, self._record.collected)))
        self._killers: set[str] = set()
        # A test that failed without any mutant kills nothing.
        self._unsteady = {*self._record.having("failed"), *self._record.flaky}

    def steady(self, tests: Sequence[str]) -> list[str]:
        passed = [test for test in tests if self._record.outcome_of(test) == "passed"]
        return [test for test in passed if test not in self._unsteady]

    def screen(self, targets: Sequence[Target]) -> list[Target]:
        """Let the runner kill what it quickly can, and return the rest."""
        screenings = []
        paths: dict[str, None] = {}
        for target in targets:
            tests = self._likeliest(target)
            limits = {test: 1 + 5 * self._seconds_of(test) for test in tests}
            screenings.append(Screening(target.mutant, limits))
            paths.update(self._record.selection_paths(tests))
        # The other half is for confirming survivors, without which nothing can be shown.
        seconds = (self._deadline - time.monotonic()) / 2
        if not paths or seconds <= self._start_seconds:
            return list(targets)
        killed = self._run.runner.screen(self._run.change.head_commit, seconds, list(paths), screenings)
        return [target for position, target in enumerate(targets) if position not in killed]

    def decide(self, target: Target) -> Fate:
        """Try a mutant in fresh processes, on the edited file."""
        overlay = {target.mutant.path: target.mutant.edited_file()}
        tests = self._all_that_may_notice(target)
        likeliest = self._likeliest(target)
        try:
            is_worth_a_run = self._expected_seconds(tests) > 4 * self._expected_seconds(likeliest)
            if likeliest and is_worth_a_run and self._try(likeliest, overlay) is Fate.KILLED:
                return Fate.KILLED
            for _ in range(_ATTEMPTS):
                fate = self._try(tests, overlay)
                if fate is not Fate.UNDECIDED:
                    has_witness = target.is_shared or self.steady(target.tests)
                    return fate if has_witness or fate is Fate.KILLED else Fate.UNDECIDED
                # A test may need others before it.
                tests = self._whole_suite()
        except _OutOfTime:
            return Fate.OUT_OF_TIME
        return Fate.UNDECIDED

    def _try(self, tests: list[str], overlay: Overlay) -> Fate:
        record = self._run_tests(tests, overlay)
        killer = _first_failure(record)
        if killer is None:
            return Fate.SURVIVED if self._all_passed(tests, record) else Fate.UNDECIDED
        if killer in self._killers:
            return Fate.KILLED
        # Twice in a row with the mutant, and never without it.
        up_to_killer = tests[: tests.index(killer) + 1] if killer in tests else tests
        if record.stopped or _first_failure(self._run_tests(up_to_killer, overlay)):
            control = self._run_tests(up_to_killer, {})
            if self._all_passed(up_to_killer, control):
                self._killers.add(killer)
                return Fate.KILLED
        if tests == self._whole_suite():
            self._unsteady.add(killer)
        return Fate.UNDECIDED

    def _run_tests(self, tests: list[str], overlay: Overlay) -> Record:
        expected = self._expected_seconds(tests)
        left = self._deadline - time.monotonic()
        if left < expected:
            raise _OutOfTime
        selection = Selection(self._record.selection_paths(tests), tests, is_for_mutant=True)
        if tests == self._whole_suite() and not self._unsteady:
            # Ids may differ from run to run.
            selection = Selection(is_for_mutant=True)
        hung_after = 5 + 3 * expected
        record = run_once(
            self._run.runner, self._run.change.head_commit, min(left, hung_after), selection, overlay
        )
        if record.stopped and left < hung_after:
            raise _OutOfTime
        return record

    def _all_passed(self, tests: Sequence[str], record: Record) -> bool:
        is_whole = not record.gap and _first_failure(record) is None
        return is_whole and len(record.having("passed")) >= len(tests) > 0

    def _likeliest(self, target: Target) -> list[str]:
        """Earlier killers, the change's own tests, then the fastest. One test's parameters take turns."""
        cases = self._record.collected
        own = self._run.suite_change.new_or_edited_tests
        turns: Counter[object] = Counter()
        ranks = {}
        for test in sorted(self.steady(target.tests), key=self._seconds_of):
            turns[cases[test]] += 1
            ranks[test] = (test not in self._killers, cases[test] not in own, turns[cases[test]])
        return sorted(ranks, key=ranks.__getitem__)[:_LIKELIEST]

    def _all_that_may_notice(self, target: Target) -> list[str]:
        whole = self._whole_suite()
        if target.is_shared:
            return whole
        # A test may look at what a neighbour left, and a child process may have run without probes.
        files = self._record.selection_paths(target.tests)
        traces = self._record.test_traces
        tests = []
        for test in whole:
            if self._record.path_of(test) in files or test not in traces or traces[test].starts_processes:
                tests.append(test)
        is_rest_cheap = self._expected_seconds(whole) - self._expected_seconds(tests) < _CHEAP_SECONDS
        return whole if is_rest_cheap else tests

    def _whole_suite(self) -> list[str]:
        return self.steady(list(self._record.collected))

    def _seconds_of(self, test: str) -> float:
        trace = self._record.test_traces.get(test)
        # A test may have tampered with the clock.
        return trace.seconds if trace and 0 < trace.seconds < self._suite_seconds else 0

    def _expected_seconds(self, tests: Sequence[str]) -> float:
        return min(self._suite_seconds, self._start_seconds + sum(map(self._seconds_of, tests)))


def _first_failure(record: Record) -> str | None:
    """Return the test that failed, died or hung. A conftest that no longer loads counts as one."""
    failed = record.having("failed")
    if failed:
        return failed[0]
    return record.setup_failure.cause if record.setup_failure else record.running
