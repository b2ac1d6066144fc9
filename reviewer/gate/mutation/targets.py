"""The mutants of the statements that tests ran, the riskiest definitions first."""

from collections import defaultdict
from typing import NamedTuple

from reviewer.gate.run import GateRun
from reviewer.model.mutant import Mutant
from reviewer.model.results import DefinitionChange


class Target(NamedTuple):
    mutant: Mutant
    definition: DefinitionChange
    # The tests that ran the statement, in the suite's order.
    tests: list[str]
    is_shared: bool


def find_targets(run: GateRun) -> list[Target]:
    record = run.record
    tests_by_statement = defaultdict(list)
    for test in record.collected:
        if test in record.test_traces:
            for number in record.test_traces[test].statements:
                tests_by_statement[number].append(test)
    numbers = {}
    for number, traced in enumerate(record.traced):
        # What runs at import mostly builds tables and help texts.
        if traced.has_run and not traced.at_import and traced.path not in record.untraced:
            numbers[traced.path, (traced.statement.line, traced.statement.column)] = number

    definitions = {file.path: file.definitions for file in run.reading.measurement.files}
    targets = []
    for mutant in run.suite_change.mutants:
        position = numbers.get((mutant.path, mutant.statement))
        definition = _written_definition(mutant.line, definitions[mutant.path])
        if position is not None and definition:
            is_shared = record.traced[position].is_shared
            targets.append(Target(mutant, definition, tests_by_statement[position], is_shared))
    return sorted(targets, key=_riskiest_first)


def _written_definition(line: int, definitions: tuple[DefinitionChange, ...]) -> DefinitionChange | None:
    around = [each for each in definitions if each.status != "deleted" and each.line <= line <= each.end_line]
    innermost = max(around, key=lambda definition: definition.line, default=None)
    return innermost if innermost and innermost.status != "moved" else None


def _riskiest_first(target: Target) -> tuple[bool, int, int, str, int]:
    """Hints come last, so that they take no place from a finding."""
    mutant, definition = target.mutant, target.definition
    return mutant.is_hint, -definition.units_added, -definition.branches, mutant.path, mutant.line
