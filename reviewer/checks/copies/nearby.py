"""The files in which the original of a copy is looked for."""

from collections.abc import Iterator, Sequence
from posixpath import dirname
from typing import NamedTuple

from reviewer.checks.changed_code import is_bundle
from reviewer.git.snapshot import Snapshot
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version

# Copies are mostly made from close by, and reading every file of a very large tree takes seconds.
MAX_NEARBY_FILES = 500


class Nearby(NamedTuple):
    versions: list[Version]
    is_everything: bool


def nearby_implementation(reading: Reading, files: Sequence[SourceFile]) -> Nearby:
    """Return these files, which are of one family, and the nearest implementation of that family."""
    head = reading.change.head
    paths = {file.path for file in files}
    found = []
    for path in _outwards_from(head, paths):
        language = reading.language_of(path)
        if language is None or language.family != files[0].family:
            continue
        if reading.roles.of(path) == "implementation" and not reading.roles.is_sample(path):
            found.append(path)
        if len(found) > MAX_NEARBY_FILES:
            break
    paths.update(found[:MAX_NEARBY_FILES])
    versions = [reading.version(head, path) for path in sorted(paths)]
    versions = [version for version in versions if not is_bundle(version)]
    return Nearby(versions, is_everything=len(found) <= MAX_NEARBY_FILES)


def _outwards_from(commit: Snapshot, paths: set[str]) -> Iterator[str]:
    """Yield every file, those that are the fewest folders away from these first."""
    queue = sorted({dirname(path) for path in paths})
    seen = set(queue)
    for folder in queue:
        neighbours = {dirname(folder)}
        for path, is_folder in commit.entries(folder):
            if is_folder:
                neighbours.add(path)
            else:
                yield path
        queue += sorted(neighbours - seen)
        seen |= neighbours
