"""`untested-change`: changed statements that no test ran, by definition."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reviewer.matching import grouped
from reviewer.model.hit import Hit
from reviewer.model.outline import MODULE, Outline
from reviewer.model.results import DefinitionChange
from reviewer.prose import code, count, listing
from reviewer.reading.reading import Reading

# Most changes leave an error path or two untested, and a maintainer need not hear of each.
_WORTH_AN_ITEM = 3
_PROMINENT_ITEMS = 2
_DEFINITIONS_APART = 3


class Untested(NamedTuple):
    path: str
    definition: DefinitionChange
    lines: list[int]


def untested_definitions(reading: Reading, unrun_lines: Mapping[str, frozenset[int]]) -> list[Untested]:
    """List the added and modified definitions with unrun lines, those with the most first."""
    comparisons = {file.path: file.comparison for file in reading.files}
    found = []
    for file in reading.measurement.files:
        comparison = comparisons.get(file.path)
        if comparison is None or file.path not in unrun_lines:
            continue
        by_owner = _lines_by_owner(comparison.new, unrun_lines[file.path])
        for definition in file.definitions:
            # Several definitions may share a name.
            lines = by_owner[definition.name].intersection(range(definition.line, definition.end_line + 1))
            if lines and definition.status in ("added", "modified"):
                found.append(Untested(file.path, definition, sorted(lines)))
    return sorted(found, key=lambda entry: -len(entry.lines))


def _lines_by_owner(outline: Outline, lines: frozenset[int]) -> dict[str, set[int]]:
    by_owner: dict[str, set[int]] = defaultdict(set)
    for part, offset in outline:
        by_owner[part.owner] |= lines.intersection(range(part.line + offset, part.end_line + offset + 1))
    return by_owner


def untested_findings(untested: list[Untested]) -> Iterator[Hit]:
    """Report each definition, or once for a file that has many."""
    places = []
    for in_one_file in grouped(untested, lambda entry: entry.path):
        if len(in_one_file) > _DEFINITIONS_APART:
            places.append(in_one_file)
        else:
            places += [[entry] for entry in in_one_file]
    places.sort(key=_count_statements, reverse=True)
    for position, entries in enumerate(places):
        first = entries[0]
        is_prominent = position < _PROMINENT_ITEMS and len(first.lines) >= _WORTH_AN_ITEM
        statements = count(_count_statements(entries), "changed statement")
        yield Hit(
            check="untested-change",
            severity="medium" if is_prominent else "low",
            path=first.path,
            line=first.lines[0],
            title="Never run",
            message=f"No test ran {statements} in {_where(entries)}.",
            group=f"{first.path}:{first.lines[0]} {first.definition.name}",
            key=tuple(entry.definition.fingerprint for entry in entries),
        )


def unmeasured_findings(reading: Reading, unrun_lines: Mapping[str, frozenset[int]]) -> Iterator[Hit]:
    """Report the files whose definitions we cannot read. Only a job's coverage report tells of those."""
    files = [file for file in reading.files if file.comparison is None and file.path in unrun_lines]
    files.sort(key=lambda file: len(unrun_lines[file.path]), reverse=True)
    for position, file in enumerate(files):
        lines = sorted(unrun_lines[file.path])
        is_prominent = position < _PROMINENT_ITEMS and len(lines) >= _WORTH_AN_ITEM
        numbers = listing([str(line) for line in lines], 5)
        yield Hit(
            check="untested-change",
            severity="medium" if is_prominent else "low",
            path=file.path,
            line=lines[0],
            title="Never run",
            message=f"No test ran {count(len(lines), 'changed line')} ({numbers}).",
            group=file.path,
            key=tuple(file.new.lines[line - 1].strip() for line in lines),
        )


def _count_statements(entries: list[Untested]) -> int:
    return sum(len(entry.lines) for entry in entries)


def _where(entries: list[Untested]) -> str:
    names = listing([_name(entry.definition) for entry in entries])
    if len(entries) > 1:
        return names
    numbers = [str(line) for line in entries[0].lines]
    noun = "line" if len(numbers) == 1 else "lines"
    return f"{names} ({noun} {listing(numbers, 5)})"


def _name(definition: DefinitionChange) -> str:
    return "top-level code" if definition.name == MODULE else code(definition.name)
