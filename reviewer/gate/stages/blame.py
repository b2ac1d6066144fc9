"""Whose fault a failure is: the change's, the base's, or chance."""

import re

from msgspec.structs import replace

from reviewer.gate.excuses import name_or_count, without_failures
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage
from reviewer.runners.record import Record, moved_id
from reviewer.runners.runner import EVERYTHING, Ability, Selection

_AGAIN = "running the failed tests again"
_IN_ORDER = "running the failed tests again in their order"
_ON_BASE = "running the failed tests on the base"
# Memory addresses, and numbered temporary folders.
_VARIES_BY_RUN = re.compile(r"0x[0-9a-f]+|(?<=[/\\])[a-z]+-\d+")


def _blame(run: GateRun) -> None:
    failed = run.outcome.failed
    recovered = _passing_alone(run)
    order_dependent = _failing_in_order(recovered, run)
    flaky = [test for test in recovered if test not in order_dependent]
    lasting = [test for test in failed if test not in flaky]
    already_failing = _failing_on_base(lasting, bool(order_dependent), run) if run.has_base else []

    outcome = without_failures(run.outcome, [*flaky, *already_failing], run.record)
    outcome = replace(outcome, flaky=tuple(flaky), already_failing=tuple(already_failing))
    if already_failing and outcome.status == "passed":
        outcome = replace(outcome, status="unconfirmed", reason="the only failures also fail on the base")
    run.outcome = outcome

    polluted = [test for test in order_dependent if test not in already_failing]
    if polluted:
        verb = "passes alone, and fails" if len(polluted) == 1 else "pass alone, and fail"
        run.notes.append(f"{name_or_count(polluted)} {verb} each time after the other tests.")


def _passing_alone(run: GateRun) -> list[str]:
    # A file that cannot be imported will do no better a second time.
    tests = [test for test in run.outcome.failed if test in run.record.collected]
    if not tests:
        return []
    alone = run.run_tests(_AGAIN, run.change.head_commit, Selection(run.record.selection_paths(tests), tests))
    return [test for test in tests if alone.outcome_of(test) == "passed"]


def _failing_in_order(tests: list[str], run: GateRun) -> list[str]:
    """Run the suite up to the last of these tests. State that an earlier test leaves fails them again."""
    record = run.record
    if not tests or len(tests) == len(record.collected):
        return []
    if record.ended and record.ended.seconds > 2 * run.reading.settings.extra_run_timeout:
        run.not_done(_IN_ORDER, "the suite takes longer than `extra_run_timeout`")
        return []
    order = list(record.collected)
    last = max(order.index(test) for test in tests)
    in_order = run.run_tests(_IN_ORDER, run.change.head_commit, Selection(tests=order[: last + 1]))
    return [test for test in tests if in_order.outcome_of(test) == "failed"]


def _failing_on_base(tests: list[str], order_matters: bool, run: GateRun) -> list[str]:
    base_ids, base_paths = _find_on_base(tests, run)
    if not base_ids:
        return []
    selection = EVERYTHING if order_matters else Selection(base_paths, list(base_ids.values()))
    base = run.run_tests(_ON_BASE, run.change.base_commit, selection)
    failing = [test for test in base_ids if base.outcome_of(base_ids[test]) == "failed"]
    if order_matters or all(_cause(base, base_ids[test]) == _cause(run.record, test) for test in failing):
        return failing
    # A test may fail there only for want of the tests that usually run before it.
    whole = run.run_tests(_ON_BASE, run.change.base_commit, EVERYTHING)
    return [test for test in failing if whole.outcome_of(base_ids[test]) != "passed"]


def _find_on_base(tests: list[str], run: GateRun) -> tuple[dict[str, str], dict[str, None]]:
    """Return the base's id of each test that it has too, and their files there."""
    suite = run.suite_change
    ids = {}
    paths: dict[str, None] = {}
    for test in tests:
        case = run.record.collected.get(test)
        if case and case in suite.new_or_edited_tests and suite.is_new(case):
            continue
        path = run.record.path_of(test)
        if not path:
            ids[test] = test
            paths["."] = None
            continue
        base_path = suite.path_in_base(path)
        if base_path in run.change.base:
            ids[test] = moved_id(test, path, base_path)
            paths[base_path] = None
    return ids, paths


def _cause(record: Record, test: str) -> str:
    return _VARIES_BY_RUN.sub("", record.results[test].cause)


STAGE = Stage(
    what=_AGAIN,
    applies=lambda run: bool(run.outcome.failures),
    run=_blame,
    setting="rerun_failures",
    needs=Ability.RERUN,
)
