"""Which changed statements the first run never reached."""

from reviewer.findings.incomplete import SUITE_TOO_SLOW, UNCONFIRMED
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage, no_failures, trusted_run, whole_run
from reviewer.reading.source import SourceFile
from reviewer.runners.runner import Ability

WHAT = "finding the changed lines that no test ran"


def _files_to_trace(run: GateRun) -> list[str]:
    return [file.path for file in run.suite_change.code_files if may_add_statements(file)]


def may_add_statements(file: SourceFile) -> bool:
    if file.comparison and file.comparison.same_tree:
        return False
    return bool(file.added_lines)


def _whole_suite(run: GateRun) -> str | None:
    return None if run.scope is None else SUITE_TOO_SLOW


def _passing_run(run: GateRun) -> str | None:
    # A test that broke off leaves lines unrun through no fault of theirs.
    return None if run.outcome.status == "passed" else UNCONFIRMED


def _find_unrun_lines(run: GateRun) -> None:
    for file in run.suite_change.code_files:
        if file.path in run.record.untraced:
            run.not_done(WHAT, run.record.untraced[file.path], [file.path])
        lines = set()
        for statement in run.record.unrun.get(file.path, ()):
            if not file.added_lines.isdisjoint(range(statement.line, statement.last_line + 1)):
                lines.add(statement.line)
        if lines and run.record.trace_gap:
            run.not_done(WHAT, run.record.trace_gap, [file.path])
        elif lines:
            run.unrun_lines[file.path] = frozenset(lines)


STAGE = Stage(
    what=WHAT,
    applies=lambda run: bool(_files_to_trace(run)),
    run=_find_unrun_lines,
    setting="coverage",
    needs=Ability.TRACE_LINES,
    preconditions=(_whole_suite, no_failures, trusted_run, whole_run, _passing_run),
    files_to_trace=_files_to_trace,
)
