"""Changed statements that no test ran, by definition."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reviewer.git.change import Change
from reviewer.languages.table import language_of
from reviewer.model.outline import MODULE, fingerprint
from reviewer.model.results import DefinitionChange, Finding, Measurement
from reviewer.prose import code, count, listing

# Most changes leave an error path or two untested, and a maintainer need not hear of each.
_WORTH_AN_ITEM = 3
_PROMINENT_ITEMS = 2
_DEFINITIONS_APART = 3


class Untested(NamedTuple):
    path: str
    definition: DefinitionChange
    lines: list[int]


def untested_definitions(
    change: Change, measurement: Measurement, unrun_lines: Mapping[str, frozenset[int]]
) -> list[Untested]:
    """Lines of code that only moved, or was only reformatted, are left out."""
    found = []
    for file in measurement.files:
        language, source = language_of(file.path), file.path in unrun_lines and change.head.read(file.path)
        if not (language and source and file.definitions):
            continue
        lines_of: dict[str, list[int]] = defaultdict(list)
        for part, offset in language.outline(source, file.path):
            span = range(part.line + offset, part.end_line + offset + 1)
            lines_of[part.owner] += unrun_lines[file.path].intersection(span)
        for definition in file.definitions:
            lines = {
                line for line in lines_of[definition.name] if definition.line <= line <= definition.end_line
            }
            if lines and definition.status in ("added", "modified"):
                found.append(Untested(file.path, definition, sorted(lines)))
    return sorted(found, key=lambda entry: -len(entry.lines))


def untested_findings(untested: list[Untested]) -> Iterator[Finding]:
    by_file = defaultdict(list)
    for entry in untested:
        by_file[entry.path].append(entry)
    groups = [
        group
        for entries in by_file.values()
        for group in ([entries] if len(entries) > _DEFINITIONS_APART else [[entry] for entry in entries])
    ]
    groups.sort(key=lambda group: -sum(len(entry.lines) for entry in group))
    for position, group in enumerate(groups):
        first, statements = group[0], sum(len(entry.lines) for entry in group)
        names = ["top-level code" if e.definition.name == MODULE else code(e.definition.name) for e in group]
        numbers = listing([str(line) for line in first.lines], 5)
        where = "" if group[1:] else f" ({'lines' if first.lines[1:] else 'line'} {numbers})"
        prominent = position < _PROMINENT_ITEMS and len(first.lines) >= _WORTH_AN_ITEM
        yield Finding(
            check="untested-change",
            severity="medium" if prominent else "low",
            path=first.path,
            line=first.lines[0],
            title="Never run",
            message=f"No test ran {count(statements, 'changed statement')} in {listing(names)}{where}.",
            question="Has anyone seen it work?",
            fingerprint=fingerprint(*(entry.definition.fingerprint for entry in group)),
        )
