"""`old-test-fails`: the base's tests, run on the new code."""

import re
from collections import Counter

from msgspec.structs import replace

from reviewer.gate.causes import steady_cause
from reviewer.gate.reach import Reach, affected_old_tests
from reviewer.gate.run import GateRun
from reviewer.gate.silenced import SilencedTests
from reviewer.gate.stage import Stage, no_failures, trusted_run, whole_run
from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.prose import code, listing
from reviewer.runners.record import Case, ChangedResult, Record, Result
from reviewer.runners.runner import Ability, Selection

CHECK = "old-test-fails"
_WHAT = "running the base's tests on the new code"
_WORD = re.compile(r"\w+|\S")


def _applies(run: GateRun) -> bool:
    return run.has_base and bool(affected_old_tests(run.suite_change))


def _run_old_tests(run: GateRun) -> None:
    suite = run.suite_change
    reach = affected_old_tests(suite)
    old = run.run_tests(_WHAT, run.change.head_commit, Selection(reach), suite.tests_of(run.change.base))
    if old.setup_failure:
        run.not_done(_WHAT, f"their setup fails there with {code(old.setup_failure.cause, 120)}")
    else:
        run.report_gap(_WHAT, old)

    silenced = SilencedTests(old, run.record, suite)
    unmet_expectations = []
    missing_names = []
    moved_modules = []
    for test, case, failure in _failures_that_the_base_lacks(old, reach, run):
        moved = _moved_module(failure, run)
        if moved:
            # The test never reached the code, so it says nothing of behaviour.
            moved_modules.append(code(moved))
        elif run.runner.is_missing_name(failure.cause):
            # Where the change removes what a test used, it accounts for the test.
            missing_names.append((case, _hit(test, case, failure, None, run)))
        else:
            unmet_expectations.append((case, _hit(test, case, failure, silenced.how(test, case), run)))
    # The first hit speaks for its group, and an unmet expectation says more than a name that is gone.
    run.hits += _with_one_reason_for_each_test(unmet_expectations)
    run.hits += _with_one_reason_for_each_test(missing_names)
    if moved_modules:
        run.not_done(_WHAT, f"they import {listing(sorted(set(moved_modules)))}, which the change moves")


def _moved_module(failure: Result, run: GateRun) -> str | None:
    """Return the old path of a moved file whose name, or whose folder's name, a test could not import."""
    name = run.runner.missing_module(failure.cause)
    if name is None:
        return None
    for file in run.suite_change.code_files:
        names = [part.partition(".")[0] for part in file.old_path.split("/")]
        if file.old_path != file.path and name in names:
            return file.old_path
    return None


def _failures_that_the_base_lacks(old: Record, reach: Reach, run: GateRun) -> list[tuple[str, Case, Result]]:
    """Return the old tests that fail on the new code and pass on the old, apart from known failures."""
    known = set(run.record.having("failed"))
    failed = [test for test in old.having("failed") if test not in known]
    if not failed:
        return []
    broken_files = {old.path_of(test): old.results[test] for test in failed if test not in old.collected}
    paths: Reach = dict(old.selection_paths(failed))
    for path in filter(None, broken_files):
        paths[path] = reach.get(path)
    # The tests of a file that could not be collected have no ids.
    selection = Selection(paths, None if broken_files else failed)
    base = run.run_tests(_WHAT, run.change.base_commit, selection)
    run.report_gap(_WHAT, base)

    found = []
    for test in base.having("passed"):
        case = base.collected.get(test)
        if case is None or test in known:
            continue
        result = old.results.get(test) or broken_files.get(case.path)
        if result and result.outcome == "failed":
            found.append((test, case, result))
    return found


def _hit(test: str, old_case: Case, failure: Result, how_silenced: str | None, run: GateRun) -> Hit:
    case = run.suite_change.case_in_head(old_case)
    now = run.suite_change.test_at(run.change.head, case)
    subject = code(test, 120)
    assertion = _failed_assertion(failure, run)
    changed = run.runner.changed_result(assertion, failure) if assertion else None
    if changed:
        message = f"In {subject}, {code(changed.subject, 120)} was {code(changed.before, 80)} on the base."
        message += f" Now it is {code(changed.now, 80)}"
    else:
        passed = f"passed {code(assertion, 120)} on the base" if assertion else "passed on the base"
        message = f"{subject} {passed}. Now it gives {code(run.runner.evidence(failure), 160)}"
    if how_silenced:
        title = "Failing test silenced"
        message += f", and the change {how_silenced}"
        question = "Is the code wrong, or was the old behaviour meant to go?"
    else:
        title = "Behaviour changed"
        question = ""
    return Hit(
        check=CHECK,
        severity="high" if how_silenced else "medium",
        path=case.path,
        line=now.line if now else None,
        title=title,
        message=f"{message}.",
        question=question,
        subject=subject,
        reason=_difference(changed) if changed else steady_cause(failure),
        group=WHOLE_CHANGE,
        member_key=test,
    )


def _difference(changed: ChangedResult) -> str:
    """Return the words that a result lost and gained, which other tests' results may share."""
    before = Counter(_WORD.findall(changed.before))
    now = Counter(_WORD.findall(changed.now))
    return repr([sorted(before - now), sorted(now - before)])


def _with_one_reason_for_each_test(hits: list[tuple[Case, Hit]]) -> list[Hit]:
    """A test's parameters give many values for one cause."""
    reasons: dict[Case, str | None] = {}
    return [replace(hit, reason=reasons.setdefault(case, hit.reason)) for case, hit in hits]


def _failed_assertion(failure: Result, run: GateRun) -> str | None:
    """Return the base's line on which a test failed, if it is an assertion."""
    if not failure.path or not failure.line:
        return None
    lines = run.reading.version(run.change.base, failure.path).lines
    if failure.line > len(lines):
        return None
    line = lines[failure.line - 1].strip()
    return line if re.search(r"assert|[rR]aises|expect\(", line) else None


STAGE = Stage(
    what=_WHAT,
    applies=_applies,
    run=_run_old_tests,
    setting="old_tests",
    is_deep=False,
    needs=Ability.SELECT_TESTS,
    preconditions=(no_failures, trusted_run, whole_run),
)
