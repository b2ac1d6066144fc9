"""What the change did to an old test that fails on the new code."""

from collections import Counter

from reviewer.gate.suite_change import SuiteChange
from reviewer.model.test_records import Test
from reviewer.runners.record import Case, Record, moved_id


class SilencedTests:
    def __init__(self, old: Record, head: Record, suite: SuiteChange) -> None:
        """`old` is the run of the base's tests on the new code, and `head` that of the head's own."""
        self._head = head
        self._suite = suite
        self._runs_before = Counter(old.collected.values())
        self._runs_now = Counter(head.collected.values())
        self._passing = {head.collected[test] for test in head.having("passed") if test in head.collected}
        changed = {file.path for file in suite.test_files}
        passing_there = [case for case in self._passing if case.path in changed]
        self._new_and_passing = [case for case in passing_there if suite.is_new(case)]

    def how(self, test: str, old_case: Case) -> str | None:
        """Say how the change silences a test. Return None if it updates or replaces it."""
        suite = self._suite
        case = suite.case_in_head(old_case)
        before = suite.test_at(suite.change.base, old_case)
        now = suite.test_at(suite.change.head, case)
        if self._is_replaced(case, before):
            return None
        outcome = self._head.outcome_of(moved_id(test, old_case.path, case.path))
        if outcome == "skipped" or (self._runs_now[case] and case not in self._passing):
            return "skips it or expects it to fail"
        if outcome is None and self._runs_now[case] < self._runs_before[old_case]:
            return "no longer runs it" if now and not self._runs_now[case] else "removes it"
        if before and now and _is_looser(now, before):
            return "loosens it"
        return None

    def _is_replaced(self, case: Case, before: Test | None) -> bool:
        """Whether a new test has its name or makes much the same calls, and is exact if it was."""
        for other in self._new_and_passing:
            new = self._suite.test_at(self._suite.change.head, other)
            if other == case or new is None:
                continue
            if before and _count_exact(before) and not _count_exact(new):
                continue
            if other.name.rpartition(".")[2] == case.name.rpartition(".")[2]:
                return True
            if before and _makes_same_calls(new, before):
                return True
        return False


def _makes_same_calls(new: Test, before: Test) -> bool:
    shared = before.calls & new.calls
    # Any two tests of one class build the same objects, so constructors alone show nothing.
    actions = {name for name in before.calls if not name[:1].isupper()}
    if actions and shared.isdisjoint(actions):
        return False
    return 2 * len(shared) >= len(before.calls)


def _is_looser(now: Test, before: Test) -> bool:
    return _count_exact(now) < _count_exact(before) or len(now.assertions) < len(before.assertions)


def _count_exact(test: Test) -> int:
    return sum(assertion.is_exact for assertion in test.assertions)
