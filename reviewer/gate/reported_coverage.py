"""`--coverage`: the changed lines that no test ran, as a job's own report has them."""

from collections.abc import Mapping
from dataclasses import replace

from reviewer.findings import incomplete
from reviewer.gate.plan import GateResult
from reviewer.gate.stages.unrun_lines import WHAT, may_add_statements
from reviewer.git.snapshot import Snapshot
from reviewer.model.results import Incomplete
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.runners.coverage_reports import Lines
from reviewer.runners.python.statements import statements_for_tests


def with_reported_coverage(
    gate: GateResult, reading: Reading, reported: Mapping[str, Lines], tested: Snapshot
) -> GateResult:
    """`tested` is the commit that the job ran. What the report lacks is left to our own trace, if any."""
    untraced: set[str] = set()
    entries = []
    for entry in gate.incomplete:
        if entry.what == WHAT:
            untraced.update(entry.paths)
        else:
            entries.append(entry)

    unrun_lines = dict(gate.unrun_lines)
    for file in reading.files:
        if file.role != "implementation" or not may_add_statements(file):
            continue
        obstacle = _obstacle(file, gate, reading, reported, tested)
        if obstacle is None:
            unrun_lines[file.path] = _unrun_lines(file, reported[file.path])
        elif file.path in untraced or (file.language and gate.outcome.python is None):
            entries.append(Incomplete(what=WHAT, why=obstacle, paths=(file.path,)))
    unrun_lines = {path: lines for path, lines in unrun_lines.items() if lines}
    return replace(gate, unrun_lines=unrun_lines, incomplete=incomplete.merged(*entries))


def _obstacle(
    file: SourceFile, gate: GateResult, reading: Reading, reported: Mapping[str, Lines], tested: Snapshot
) -> str | None:
    if not reading.settings.coverage:
        return incomplete.setting_is_off("coverage")
    # A test that broke off leaves lines unrun through no fault of theirs.
    if gate.outcome.status == "failed":
        return incomplete.TESTS_FAIL
    if gate.outcome.status == "unconfirmed":
        return incomplete.UNCONFIRMED
    if file.path not in reported:
        return "the coverage report does not have that file"
    if tested.read(file.path) != reading.change.head.read(file.path):
        return "the job tested another version of that file, as after a merge with the base"
    if max(reported[file.path], default=0) > len(file.new.lines):
        return "the coverage report is of a longer version of that file"
    return None


def _unrun_lines(file: SourceFile, lines: Lines) -> frozenset[int]:
    unrun = {number for number, has_run in lines.items() if not has_run}
    if file.family != "python" or file.comparison is None or file.new.blob is None:
        return frozenset(unrun & file.added_lines)
    # As in our own trace, imports and other declarations do not count.
    executed = lines.keys() - unrun
    found = set()
    for statement in statements_for_tests(file.new.blob.data):
        own_lines = range(statement.line, statement.last_line + 1)
        is_unrun = executed.isdisjoint(own_lines) and not unrun.isdisjoint(own_lines)
        if is_unrun and not file.added_lines.isdisjoint(own_lines):
            found.add(statement.line)
    return frozenset(found)
