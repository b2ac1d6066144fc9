"""The base's tests, run on the new code."""

import re
from collections import Counter
from collections.abc import Collection

from reviewer.gate.extra_runs import ExtraRuns, selection_of
from reviewer.gate.pytest_runner import Selection
from reviewer.gate.record import Case, Record, Result, moved_id
from reviewer.gate.suite_change import SuiteChange
from reviewer.gate.suite_source import Definition
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding
from reviewer.prose import code, count

OLD_TESTS = "running the base's tests on the new code"
NAME_IS_MISSING = re.compile(
    r"(ImportError|ModuleNotFoundError)\b"
    r"|AttributeError: (?!'NoneType').* (has no|does not have the) attribute"
    r"|TypeError: .* unexpected keyword argument"
)


def run_old_tests(head: Record, suite: SuiteChange, runs: ExtraRuns, known: Collection[str]) -> list[Finding]:
    """`known` are the tests that the review already speaks of."""
    change = suite.change
    old = runs.run(OLD_TESTS, change.head_commit, Selection(suite.old_reach), suite.suite_of(change.base))
    if old.broken_conftest:
        runs.undone.add(OLD_TESTS, f"their conftest fails there with {code(old.broken_conftest.cause, 120)}")
    elif old.gap and old.ended and not old.ended.stopped:
        runs.undone.add(OLD_TESTS, old.gap)
    failed = [test for test in old.having("failed") if test not in known]
    if not failed:
        return []
    selection = selection_of(failed, old)
    broken_files = {old.path_of(test): old.results[test] for test in failed if test not in old.collected}
    if broken_files:
        paths = {**(selection.paths or {}), **{p: suite.old_reach.get(p) for p in broken_files if p}}
        selection = Selection(paths)
    base = runs.run(OLD_TESTS, change.base_commit, selection)

    unexplained: list[tuple[str, Result, str | None]] = []
    explained: list[tuple[str, Result, str | None]] = []
    fates = _Fates(old, head, suite)
    for test in base.having("passed"):
        case = base.collected.get(test)
        result = case and (old.results.get(test) or broken_files.get(case.path))
        if case and result and result.outcome == "failed" and test not in known:
            # Where the change removes what a test used, it accounts for the test.
            fate = None if NAME_IS_MISSING.match(result.cause) else fates.of(test, case)
            (unexplained if fate else explained).append((test, result, fate))
    return [_finding(group, base, suite) for group in (unexplained, explained) if group]


class _Fates:
    def __init__(self, old: Record, head: Record, suite: SuiteChange) -> None:
        self._head, self._suite = head, suite
        self._before, self._now = Counter(old.collected.values()), Counter(head.collected.values())
        self._passing = {head.collected[test] for test in head.having("passed") if test in head.collected}

    def of(self, test: str, old_case: Case) -> str | None:
        """How a test was silenced. None if it was brought up to date or replaced."""
        suite = self._suite
        case = Case(suite.path_in_head(old_case.path), old_case.name)
        was, now = suite.definition(suite.change.base, old_case), suite.definition(suite.change.head, case)
        outcome = self._head.outcome_of(moved_id(test, old_case.path, case.path))
        if outcome == "skipped" or (self._now[case] and case not in self._passing):
            fate = "skips it or expects it to fail"
        elif outcome is None and self._now[case] < self._before[old_case]:
            fate = "no longer runs it" if now and not self._now[case] else "removes it"
        elif was and now and _is_looser(now, was):
            fate = "loosens it"
        else:
            return None
        return None if self._is_replaced(case, was) else fate

    def _is_replaced(self, case: Case, was: Definition | None) -> bool:
        """By a test of the same name, or by a new one that is about the same calls."""
        suite, changed = self._suite, {file.path for file in self._suite.files}
        for other in self._passing - {case}:
            new = other.path in changed and suite.is_new(other) and suite.definition(suite.change.head, other)
            if not new:
                continue
            same_name = other.name.rpartition(".")[2] == case.name.rpartition(".")[2]
            alike = was and 2 * len(was.calls & new.calls) >= len(was.calls)
            if (same_name or alike) and (was is None or new.exact_checks or not was.exact_checks):
                return True
        return False


def _is_looser(now: Definition, was: Definition) -> bool:
    return now.exact_checks < was.exact_checks or now.checks < was.checks


def _evidence(result: Result) -> str:
    """pytest shortens long values until both sides look the same, and explains them on a later line."""
    lines = (line.strip() for line in result.message.strip().splitlines()[1:])
    explanation = [line for line in lines if not re.match(r"\+ {2,}(where|and) ", line)]
    differences = [
        line for line in explanation if line.startswith(("At index", "- ", "+ ", "Left ", "Right ", "{"))
    ]
    return " ".join(differences[:2]) if "..." in result.cause and differences else result.cause


def _finding(group: list[tuple[str, Result, str | None]], base: Record, suite: SuiteChange) -> Finding:
    # An expectation that is no longer met says more than a name that is gone.
    test, result, fate = min(group, key=lambda entry: bool(NAME_IS_MISSING.match(entry[1].cause)))
    old_case = base.collected[test]
    case = Case(suite.path_in_head(old_case.path), old_case.name)
    now = suite.definition(suite.change.head, case)
    lines = (suite.change.base.read(result.path or "") or b"").splitlines()
    source = (
        lines[result.line - 1].decode(errors="replace").strip()
        if 0 < (result.line or 0) <= len(lines) and result.line
        else ""
    )
    expected = f" with {code(source, 120)}" if re.search(r"assert|raises", source) else ""
    more = len(group) - 1
    return Finding(
        check="old-test-fails",
        severity="high" if fate else "medium",
        path=case.path,
        line=now.line if now else None,
        title="Failing test silenced" if fate else "Behaviour changed",
        message=(
            f"{code(test, 120)} passed on the base{expected}. Now it gives {code(_evidence(result), 160)}"
            + (f", and the change {fate}." if fate else ".")
            + (f" The same goes for {count(more, 'more old test')}." if more and not fate else "")
            + (
                f" {count(more, 'more old test fails', 'more old tests fail')} unseen."
                if more and fate
                else ""
            )
        ),
        question="Is the code wrong, or was the old behaviour meant to go?" if fate else "Was that meant?",
        fingerprint=fingerprint(*sorted(test for test, _, _ in group)),
    )
