"""From examined heads to the ranked triage."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from reviewer.model.triage import Triage, TriagedChange
from reviewer.prose import code, count, listing
from reviewer.report.triage_rows import ranked, row_of
from reviewer.triage.batch import Failure
from reviewer.triage.examined import Examined
from reviewer.triage.similar import find_similar

_DAY = 86_400


def days_since(timestamp: float) -> int:
    return max(0, int(time.time() - timestamp) // _DAY)


def row_from(name: str, result: Examined | Failure) -> TriagedChange:
    if isinstance(result, Failure):
        return TriagedChange(name=name, group="error", reason=result.reason)
    row = row_of(result.review, name)
    return replace(
        row,
        title=result.title,
        age_days=days_since(result.time),
        reason="Already in the base" if result.merge.merged else row.reason,
        merged=result.merge.merged,
        conflicts=result.merge.conflicts,
    )


def triage_of(
    rows: Sequence[TriagedChange], results: Mapping[str, Examined | Failure], notes: Sequence[str] = ()
) -> Triage:
    edits = {}
    reused = 0
    not_merged = defaultdict(list)
    for row in rows:
        result = results[row.name]
        if isinstance(result, Failure):
            continue
        edits[row.name] = result.edits
        if result.reuses_tests:
            reused += 1
        if result.merge_problem:
            not_merged[result.merge_problem].append(code(row.name))
    similar = find_similar(edits)
    rows = [replace(row, similar_to=tuple(similar.get(row.name, ()))) for row in rows]
    notes = list(notes)
    if reused:
        notes.append(
            f"The test results of {count(reused, 'change')} are reused from an earlier triage. "
            "--fresh runs them anew."
        )
    for problem, names in not_merged.items():
        notes.append(f"No merge was tried for {listing(names)}, so a mark may be missing. {problem}")
    return Triage(changes=ranked(rows), notes=tuple(notes))
