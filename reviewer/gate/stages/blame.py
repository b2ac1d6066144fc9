"""Whose fault a failure is: the change's, the base's, or chance. Without evidence, it is the change's."""

import signal
from collections import Counter

from msgspec.structs import replace

from reviewer.gate.causes import fails_alike, is_unmet_expectation, steady_cause
from reviewer.gate.excuses import ALL_FAIL_ON_BASE, ASK_DOCTOR, name_or_count, without_failures
from reviewer.gate.judge import failure_of, judge
from reviewer.gate.on_base import find_on_base
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage
from reviewer.prose import code, count
from reviewer.runners.record import Record
from reviewer.runners.runner import EVERYTHING, Ability, Selection

_AGAIN = "running the failed tests again"
_IN_ORDER = "running the failed tests again in their order"
_TRIES_IN_ORDER = 3
_ON_BASE = "running the failed tests on the base"


def _blame(run: GateRun) -> None:
    if run.record.exit_code_only:
        _blame_command(run)
    else:
        _blame_tests(run)


def _blame_command(run: GateRun) -> None:
    """Judge a failure of which only the exit code is known."""
    (failure,) = run.outcome.failures
    again = judge(_rerun(_AGAIN, run.change.head_commit, EVERYTHING, run))
    if again.status == "passed":
        run.outcome = replace(again, flaky=(*again.flaky, failure.test))
        return
    # A command that prints nothing leaves no failure to point at on the base.
    is_silent = run.record.ended is None or not run.record.ended.output_tail.strip()
    if is_silent or not run.has_base:
        return
    base = _rerun(_ON_BASE, run.change.base_commit, EVERYTHING, run)
    # A base that gets as far as its report, or does not crash, fails in another way.
    if not base.exit_code_only or not base.having("failed") or _has_crashed(base) != _has_crashed(run.record):
        return
    run.outcome = replace(
        run.outcome,
        status="unconfirmed",
        reason="the test command fails on the base too, and its exit code cannot show a new failure",
        failures=(),
        already_failing=(failure.test,),
    )
    run.notes.append(f"It ends with {code(failure.message, 200)}. {ASK_DOCTOR}")


def _has_crashed(record: Record) -> bool:
    exit_code = (record.ended and record.ended.exit_code) or 0
    # A shell adds the signal's number to 128.
    return record.crashed or exit_code < 0 or exit_code - 128 in signal.valid_signals()


def _blame_tests(run: GateRun) -> None:
    again = _run_again(run)
    recovered = [test for test in run.outcome.failed if again.outcome_of(test) == "passed"]
    if _runs_only_whole(run):
        recovered += [step for step in run.outcome.failed if step in again.passed_steps]
        in_order = again
        flaky = recovered
        _add_failures_beyond_first_run(again, run)
    else:
        in_order = _run_in_order(recovered, run)
        flaky = [test for test in recovered if in_order.outcome_of(test) == "passed"]
    lasting = [test for test in run.outcome.failed if test not in flaky]
    order_matters = len(flaky) < len(recovered)
    already_failing = _failing_on_base(lasting, again, order_matters, run)
    sharing_the_cause = _explain_common_error(already_failing, run)
    sharing_the_cause += _new_tests_with_old_errors(already_failing, sharing_the_cause, run)

    outcome = without_failures(run.outcome, [*flaky, *already_failing, *sharing_the_cause], run.record)
    outcome = replace(outcome, flaky=(*outcome.flaky, *flaky), already_failing=tuple(already_failing))
    if outcome.status == "passed" and already_failing:
        outcome = replace(outcome, status="unconfirmed", reason=ALL_FAIL_ON_BASE)
    if outcome.status == "passed" and _runs_only_whole(run):
        # The failure may have kept a later step of the command from running.
        second = judge(again)
        doubt = again.gap or second.reason
        if second.exit_code_only and second.status == "passed":
            outcome = replace(second, flaky=outcome.flaky)
        elif doubt:
            outcome = replace(outcome, status="unconfirmed", reason=doubt)
    run.outcome = outcome

    polluted = [
        test for test in outcome.failed if test in recovered and in_order.outcome_of(test) == "failed"
    ]
    if polluted:
        verb = "passes alone, and fails" if len(polluted) == 1 else "pass alone, and fail"
        run.notes.append(f"{name_or_count(polluted)} {verb} each time after the other tests.")


def _runs_only_whole(run: GateRun) -> bool:
    return Ability.SELECT_TESTS not in run.runner.abilities and not run.record.collected


def _rerun(what: str, commit: str, selection: Selection, run: GateRun) -> Record:
    record = run.run_tests(what, commit, selection, limit=run.time_for_whole_run)
    if not record.results:
        run.report_gap(what, record)
    return record


def _run_again(run: GateRun) -> Record:
    if _runs_only_whole(run):
        return _rerun(_AGAIN, run.change.head_commit, EVERYTHING, run)
    # A file that cannot be imported will do no better a second time.
    tests = [test for test in run.outcome.failed if test in run.record.collected]
    if not tests:
        return Record()
    return _rerun(_AGAIN, run.change.head_commit, Selection(run.record.selection_paths(tests), tests), run)


def _add_failures_beyond_first_run(again: Record, run: GateRun) -> None:
    """A command that stops at its first failure gets further once that test passes."""
    if again.exit_code_only:
        return
    for test in again.having("failed"):
        if test in run.record.results:
            continue
        run.record.add(test, again.results[test])
        failures = (*run.outcome.failures, failure_of(test, again))
        run.outcome = replace(run.outcome, failed=(*run.outcome.failed, test), failures=failures)


def _run_in_order(tests: list[str], run: GateRun) -> Record:
    """Run the suite up to the last of these tests. State that an earlier test leaves fails them again."""
    seen = Record()
    # A test that fails by chance may well do so twice.
    for _ in range(_TRIES_IN_ORDER):
        if not tests:
            break
        record = _rerun(
            _IN_ORDER, run.change.head_commit, Selection(tests=run.record.tests_up_to(tests)), run
        )
        seen.results.update({test: record.results[test] for test in tests if test in record.results})
        tests = [test for test in tests if record.outcome_of(test) == "failed"]
        if record.gap or (record.ended and record.ended.seconds > run.reading.settings.extra_run_timeout):
            break
    return seen


def _failing_on_base(tests: list[str], again: Record, order_matters: bool, run: GateRun) -> list[str]:
    """Return the tests that fail on the base for the same reason."""
    on_base = find_on_base(tests, run)
    if not run.has_base or not on_base.ids:
        return []
    is_whole = order_matters or _runs_only_whole(run)
    base = _rerun(_ON_BASE, run.change.base_commit, EVERYTHING if is_whole else on_base.selection, run)
    alike, unlike = _compare(on_base.ids, base, again, run)
    if unlike and not is_whole:
        # A test may fail there only for want of the tests that usually run before it.
        whole = _rerun(_ON_BASE, run.change.base_commit, EVERYTHING, run)
        base.results.update(whole.results)
        alike, unlike = _compare(on_base.ids, base, again, run)
    if unlike:
        cause = base.results[on_base.ids[unlike[0]]].cause
        run.notes.append(
            f"The base fails {name_or_count(unlike)} too, but in another way: {code(cause, 160)}."
        )
    return alike


def _compare(ids: dict[str, str], base: Record, again: Record, run: GateRun) -> tuple[list[str], list[str]]:
    """Split the tests that fail on both sides into those that fail alike, and the others."""
    changed = {file.path for file in run.change.files}
    alike = []
    unlike = []
    for test, base_id in ids.items():
        if base.outcome_of(base_id) != "failed":
            continue
        failure = run.record.results[test]
        if fails_alike(failure, base.results[base_id], again.results.get(test), failure.path not in changed):
            alike.append(test)
        else:
            unlike.append(test)
    return alike, unlike


def _explain_common_error(already_failing: list[str], run: GateRun) -> list[str]:
    """Where most tests fail on both sides, show their error. Return all tests that have it, new ones too."""
    results = run.record.results
    if run.record.crashed or 2 * len(already_failing) <= len(already_failing) + run.outcome.passed:
        return []
    causes = Counter(steady_cause(results[test]) for test in already_failing)
    common, times = causes.most_common(1)[0]
    sharing = [test for test in run.outcome.failed if steady_cause(results[test]) == common]
    error = code(results[sharing[0]].cause, 200)
    if len(already_failing) == 1:
        # It may be a whole step, in which most tests pass.
        run.notes.append(f"The base fails too, with {error}. {ASK_DOCTOR}")
    else:
        run.notes.append(
            f"Most tests fail on the base too, {count(times, 'test')} with {error}. {ASK_DOCTOR}"
        )
    collected = run.record.collected
    on_base = find_on_base(sharing, run)
    new = [test for test in sharing if test in collected and run.suite_change.is_new(collected[test])]
    return [test for test in sharing if test in new or test not in on_base.ids]


def _new_tests_with_old_errors(already_failing: list[str], explained: list[str], run: GateRun) -> list[str]:
    """Return the new tests that stop where old ones do, as at a service that is not running here."""
    results = run.record.results
    # Two assertions may read alike, such as `assert False`, and have nothing in common.
    errors = {
        steady_cause(results[test]) for test in already_failing if not is_unmet_expectation(results[test])
    }
    found = []
    for test in run.outcome.failed:
        case = run.record.collected.get(test)
        if case is None or test in explained or test in already_failing:
            continue
        if run.suite_change.is_new(case) and steady_cause(results[test]) in errors:
            found.append(test)
    if found:
        error = code(results[found[0]].cause, 200)
        run.notes.append(f"An error that the base has too also stops {name_or_count(found)}: {error}.")
    return found


STAGE = Stage(
    what=_AGAIN,
    applies=lambda run: bool(run.outcome.failures),
    run=_blame,
    setting="rerun_failures",
    is_deep=False,
    needs=Ability.RERUN,
)
