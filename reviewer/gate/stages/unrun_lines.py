"""Which changed statements the first run never reached."""

from reviewer.findings.incomplete import UNCONFIRMED
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage, no_failures, trusted_run, whole_run, whole_suite
from reviewer.reading.source import SourceFile
from reviewer.runners.runner import Ability

WHAT = "finding the changed lines that no test ran"


def _files_to_trace(run: GateRun) -> list[str]:
    return [file.path for file in run.suite_change.code_files if may_add_statements(file)]


def may_add_statements(file: SourceFile) -> bool:
    if file.comparison and file.comparison.same_tree:
        return False
    return bool(file.added_lines)


def _passing_run(run: GateRun) -> str | None:
    # A test that broke off leaves lines unrun through no fault of theirs.
    return None if run.outcome.status == "passed" else UNCONFIRMED


def _find_unrun_lines(run: GateRun) -> None:
    for file in run.suite_change.code_files:
        if file.path in run.record.untraced:
            run.not_done(WHAT, run.record.untraced[file.path], [file.path])
            continue
        unrun = [each for each in run.record.traced if each.path == file.path and not each.has_run]
        lines = {each.statement.line for each in unrun}
        if lines:
            run.unrun_lines[file.path] = frozenset(lines)


STAGE = Stage(
    what=WHAT,
    applies=lambda run: bool(_files_to_trace(run)),
    run=_find_unrun_lines,
    setting="coverage",
    needs=Ability.TRACE_LINES,
    preconditions=(whole_suite, no_failures, trusted_run, whole_run, _passing_run),
    files_to_trace=_files_to_trace,
)
