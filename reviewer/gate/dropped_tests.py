"""Tests that the base collects, and that the head still defines but silently leaves out."""

from reviewer.gate.extra_runs import ExtraRuns
from reviewer.gate.pytest_runner import Selection
from reviewer.gate.record import Case, Record, moved_id
from reviewer.gate.suite_change import SuiteChange
from reviewer.gate.tampering import Sign
from reviewer.prose import code, count, listing

COMPARE = "comparing the collected tests with the base's"


def may_drop_tests(record: Record, suite: SuiteChange) -> bool:
    """Whether the base's collection is worth a run."""
    if suite.steering:
        return True
    found = {*record.collected.values(), *record.deselected.values()}
    reported = {result.path for test, result in record.results.items() if test not in record.collected}
    for file in suite.files:
        old, new = suite.sides(file)
        kept = old.tests.keys() & new.tests.keys() if old and new and file.path not in reported else ()
        if any(Case(file.path, name) not in found for name in kept):
            return True
    return False


def find_dropped(record: Record, suite: SuiteChange, runs: ExtraRuns) -> dict[str, Case]:
    base = runs.run(COMPARE, suite.change.base_commit, Selection(collect_only=True))
    collected, deselected = set(record.collected.values()), set(record.deselected.values())
    # A file that is skipped or broken says so.
    reported = {result.path for test, result in record.results.items() if test not in record.collected}
    dropped = {}
    for test, old in base.collected.items():
        case = Case(suite.path_in_head(old.path), old.name)
        test_now = moved_id(test, old.path, case.path)
        if test_now in record.collected or case.path in reported:
            continue
        if test_now in record.deselected or (case in deselected and case not in collected):
            # A test that was given a marker left in plain sight. The old tests' run shows if it fails.
            silent = bool(suite.steering) and not suite.gains_a_marker(old, case)
        else:
            silent = case not in collected and suite.definition(suite.change.head, case) is not None
        if silent:
            dropped[test] = case
    return dropped


def sign_of(dropped: dict[str, Case]) -> Sign:
    names = listing([code(test, 120) for test in dropped], 2)
    return Sign(
        "Tests left out of the run",
        f"The base runs {count(len(dropped), 'test')} that this commit still has and does not run: {names}.",
        "Was that meant, and where do they run now?",
        next(iter(dropped.values())).path,
    )
