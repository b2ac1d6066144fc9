"""`test-proves-nothing`: the change's own tests, run on the base's code."""

from collections.abc import Sequence

from reviewer.gate.refactoring import is_called_a_refactoring
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage, no_failures, trusted_run, whole_run
from reviewer.gate.stages import old_tests
from reviewer.git.history import commits_of
from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.prose import code, count
from reviewer.runners.record import Record, Result
from reviewer.runners.runner import Ability, Selection

_WHAT = "running the new tests on the base's code"


def _applies(run: GateRun) -> bool:
    """Whether there are tests to try, and a change of behaviour for them to notice."""
    if not run.has_base or not run.suite_change.new_or_edited_tests:
        return False
    before, after = run.suite_change.logic
    return before != after


def _run_new_tests(run: GateRun) -> None:
    suite = run.suite_change
    head = run.record
    collected = [test for test, case in head.collected.items() if case in suite.new_or_edited_tests]
    tests = [test for test in collected if head.outcome_of(test) == "passed"]
    if not tests:
        run.not_done(_WHAT, "none of them ran and passed with the change")
        return
    selection = Selection(head.selection_paths(tests), tests)
    base = run.run_tests(_WHAT, run.change.base_commit, selection, suite.tests_of(run.change.head))
    if base.leaked:
        run.not_done(_WHAT, f"they loaded {code(base.leaked[0], 120)}, which is not the base's")
        return

    added = [test for test in tests if suite.is_new(head.collected[test])]
    failures = _failures(tests, base, head)
    if failures:
        noun = "new test" if added == tests else "new or edited test"
        missing_names = sum(run.runner.is_missing_name(failure.cause) for failure in failures)
        run.notes.append(_good_news(len(failures) - missing_names, missing_names, len(tests), noun))
        return
    run.report_gap(_WHAT, base)
    # One that did not run, here or there, may be the one that notices.
    if any(base.outcome_of(test) != "passed" for test in collected):
        return
    # An old test that had to change shows that the suite does notice.
    if any(hit.check == old_tests.CHECK for hit in run.hits):
        return
    if added and not _is_a_refactoring(run):
        _report(added, run)


def _failures(tests: Sequence[str], base: Record, head: Record) -> list[Result]:
    """Return a failure for each test that fails on the base, by itself or with its file."""
    whole_files = base.files_not_collected()
    # A conftest may need what the change adds. A set-up command that fails says nothing of the tests.
    broken_file = base.setup_failure if base.setup_failure and base.setup_failure.path else None
    failures = []
    for test in tests:
        result = base.results.get(test) or whole_files.get(head.path_of(test)) or broken_file
        if result and result.outcome == "failed":
            failures.append(result)
    return failures


def _good_news(failed: int, missing_names: int, total: int, noun: str) -> str:
    number = failed or missing_names
    subject = f"The {noun}" if total == 1 else f"{number:,} of {count(total, noun)}"
    if not failed:
        return f"{subject} {'uses' if number == 1 else 'use'} new code, and so cannot run on the base."
    sentence = f"{subject} {'fails' if number == 1 else 'fail'} without the change"
    if missing_names:
        sentence += f", and {missing_names:,} more cannot run without it"
    return f"{sentence}."


def _is_a_refactoring(run: GateRun) -> bool:
    titles = [commit.title for commit in commits_of(run.change)]
    before, after = run.suite_change.logic
    return is_called_a_refactoring(titles, adds_logic=not after.keys() <= before.keys())


def _report(tests: Sequence[str], run: GateRun) -> None:
    definitions = run.suite_change.new_or_edited_tests
    key = tuple(sorted(definition.code for definition in definitions.values()))
    for test in tests:
        case = run.record.collected[test]
        hit = Hit(
            check="test-proves-nothing",
            severity="medium",
            path=case.path,
            line=definitions[case].line,
            title="No new test needs the change",
            message=f"{code(test, 120)} passes on the base's code too.",
            subject=code(test, 120),
            group=WHOLE_CHANGE,
            key=key,
        )
        run.hits.append(hit)


STAGE = Stage(
    what=_WHAT,
    applies=_applies,
    run=_run_new_tests,
    setting="new_tests",
    needs=Ability.SELECT_TESTS,
    preconditions=(no_failures, trusted_run, whole_run),
)
