"""Which change wrote a line. The git command does this about ten times faster than libgit2."""

import os
import re
from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from reviewer.git.quoting import unquoted
from reviewer.git.repository import Repository

# A line's own text starts with a tab, so it cannot pass for a header.
_ENTRY = re.compile(r"^([0-9a-f]{40}) (\d+) \d+.*\n(?:[^\t].*\n)*?filename (.*)\n", re.MULTILINE)


class Origin(NamedTuple):
    """A line, with the path and number that it had in the commit that wrote it."""

    commit: str
    path: str
    line: int


def blame(repository: Repository, commit: str, path: str, lines: Collection[int], since: str) -> list[Origin]:
    """Follows first parents, so a merge answers for its branch. Older lines are put down to `since`."""
    if not lines:
        return []
    ranges = []
    for _, run in groupby(enumerate(sorted(lines)), lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in run]
        ranges.append(f"-L{numbers[0]},{numbers[-1]}")
    options = ("--first-parent", "--line-porcelain", "-w", "--no-textconv", "--no-ignore-revs-file")
    output = repository.git("blame", *options, *ranges, f"{since}..{commit}", "--", path)
    return [Origin(oid, unquoted(os.fsencode(name)), int(line)) for oid, line, name in _ENTRY.findall(output)]
