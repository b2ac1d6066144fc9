"""What to read first."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewer.checklist.untested import Untested
from reviewer.model.results import DefinitionChange, FileChange, Measurement, Outlier, ReadingStop
from reviewer.prose import count

# Fitted on later fixes: see docs/measurements.md, and measure again after any change.
_NEW_DEFINITION_WEIGHT = 0.5
_BRANCH_POWER = 0.25
# Chosen, not fitted. Blame cannot lead back to a deleted line, and history holds no test runs.
_DELETED_WEIGHT = 0.02
_OUTLIER_WEIGHT = 1.5
# A statement has about ten units, so an edit that no test ran counts three times over.
_UNITS_PER_UNRUN_STATEMENT = 20


class Ranked(NamedTuple):
    file: FileChange
    definition: DefinitionChange
    reason: str
    # Where to start reading.
    line: int


def rank_definitions(
    measurement: Measurement, outliers: Sequence[Outlier], untested: Sequence[Untested] = ()
) -> list[Ranked]:
    unrun = {(entry.path, entry.definition): len(entry.lines) for entry in untested}
    unusual = {outlier.path for outlier in outliers}

    def score(ranked: Ranked) -> float:
        file, definition = ranked.file, ranked.definition
        risk = _risk(definition, unrun.get((file.path, definition), 0))
        return risk * (_OUTLIER_WEIGHT if file.path in unusual else 1)

    def reason(file: FileChange, definition: DefinitionChange) -> str:
        phrase = _reason(definition) + _never_run(unrun.get((file.path, definition), 0))
        return f"{phrase}, in a file with an unusually large change" if file.path in unusual else phrase

    candidates = [
        Ranked(file, definition, reason(file, definition), definition.line)
        for file in measurement.files
        if file.role == "implementation"
        for definition in file.definitions
        if definition.status != "moved"
    ]
    return sorted(candidates, key=score, reverse=True)


def reading_order(measurement: Measurement, ranked: Sequence[Ranked]) -> Iterator[ReadingStop]:
    for file, definition, reason, line in ranked:
        yield ReadingStop(path=file.path, definition=definition.name, line=line, reason=reason)
    for file in measurement.files:
        if file.migration and not file.cosmetic:
            yield ReadingStop(path=file.path, definition=None, line=1, reason="a migration")
        elif file.unmeasured and file.role == "implementation":
            yield ReadingStop(
                path=file.path, definition=None, line=1, reason=f"not measured: {file.unmeasured}"
            )


def _risk(definition: DefinitionChange, unrun_statements: int) -> float:
    units = definition.units_added * (_NEW_DEFINITION_WEIGHT if definition.status == "added" else 1)
    units += _DELETED_WEIGHT * definition.units_deleted + _UNITS_PER_UNRUN_STATEMENT * unrun_statements
    return (1 + units) * math.pow(1 + definition.branches, _BRANCH_POWER)


def _never_run(statements: int) -> str:
    return f", {count(statements, 'statement')} that no test ran" if statements else ""


def _reason(definition: DefinitionChange) -> str:
    added, deleted = definition.units_added, definition.units_deleted
    if definition.status == "deleted":
        return f"removed, {count(deleted, 'unit')}"
    if not added and not deleted:
        return "rearranged with the same units, which can change its meaning"
    if definition.status == "added":
        return f"new, {count(added, 'unit')}"
    return f"+{added:,} −{deleted:,} units"
