"""A new test that asserts nothing unless its own result says so."""

from reviewer.checks.changed_code import remarks_in
from reviewer.checks.testing.outside import blames_the_outside
from reviewer.checks.testing.suite import runs, suites_of
from reviewer.model.hit import Hit
from reviewer.model.results import Severity
from reviewer.model.rule import Rule, Subject, in_order
from reviewer.model.test_records import Guard, Test
from reviewer.reading.reading import Reading

_RULE = Rule("test-cannot-fail", "Test may check nothing")


def check(reading: Reading) -> list[Hit]:
    hits = []
    for suite in reading.once(suites_of):
        for file, test in suite.added:
            guard = _guard_of_everything(test)
            if guard is None or not runs(test):
                continue
            remarks = remarks_in(file, max(guard.line - 1, 1), guard.line)
            is_explained = any(blames_the_outside(remark.content) for remark in remarks)
            severity: Severity = "low" if is_explained else "medium"
            evidence = f"asserts only if {guard.shown}, and otherwise passes"
            hits.append(_RULE.hit(file.path, guard.line, severity, Subject(test.name, test.shown), evidence))
    return in_order(hits)


def _guard_of_everything(test: Test) -> Guard | None:
    """Return the first `if`, when every assertion stands under one that reads a result."""
    guards = []
    for assertion in test.assertions:
        if assertion.guard is None or not assertion.guard.is_on_result:
            return None
        guards.append(assertion.guard)
    if not guards or test.raised_failures:
        return None
    return guards[0]
