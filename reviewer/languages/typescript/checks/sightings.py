"""Turning many sightings of one cause into one finding."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.matching import grouped
from reviewer.model.outline import fingerprint
from reviewer.model.results import SEVERITIES, Finding, Severity
from reviewer.prose import count

_MAX_FILES_APART = 3


class Sighting(NamedTuple):
    path: str
    line: int
    severity: Severity
    title: str
    message: str
    in_base: bool = False


def gathered(check: str, sightings: Iterable[Sighting], question: str) -> Iterator[Finding]:
    """One finding of each title for a file, or one for the change when it is in many files."""
    for kind in grouped(sightings, lambda sighting: sighting.title):
        files = grouped(kind, lambda sighting: sighting.path)
        for group in files if len(files) <= _MAX_FILES_APART else [kind]:
            first = min(group, key=lambda sighting: SEVERITIES.index(sighting.severity))
            paths = {sighting.path for sighting in group}
            where = count(len(paths), "file") if len(paths) > 1 else "this file"
            yield Finding(
                check=check,
                severity=first.severity,
                path=first.path,
                line=first.line,
                in_base=first.in_base,
                title=first.title,
                message=first.message
                + (f" There are {len(group):,} like it in {where}." if group[1:] else ""),
                question=question,
                fingerprint=fingerprint(check, *sorted(sighting.message for sighting in group)),
            )
