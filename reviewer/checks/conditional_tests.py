"""A new test that asserts nothing unless its own result says so."""

from reviewer.checks.testing.suite import runs, suites_of
from reviewer.model.hit import Hit
from reviewer.model.rule import Rule, Subject, in_order
from reviewer.model.test_records import Guard, Test
from reviewer.reading.reading import Reading

_RULE = Rule("test-cannot-fail", "Test may check nothing")


def check(reading: Reading) -> list[Hit]:
    hits = []
    for suite in reading.once(suites_of):
        for file, test in suite.added:
            guard = _guard_of_everything(test)
            if guard and runs(test):
                evidence = f"asserts only if {guard.shown}, and otherwise passes"
                hits.append(_RULE.hit(file.path, guard.line, "medium", Subject(test.name, test.shown), evidence))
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
