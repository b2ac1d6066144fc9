"""How many units a shortest insert/delete script adds and deletes."""

from collections.abc import Hashable, Sequence
from itertools import count, pairwise
from typing import NamedTuple, TypeVar
from zlib import crc32

from rapidfuzz.distance import Indel, LCSseq, Postfix, Prefix

EXACT_LIMIT = 100_000
_MEAN_BLOCK = 64
_T = TypeVar("_T", bound=Hashable)


class Edits(NamedTuple):
    added: int
    deleted: int
    exact: bool = True

    @property
    def churn(self) -> int:
        return self.added + self.deleted


def count_edits(old: Sequence[str], new: Sequence[str]) -> Edits:
    if not old or not new:
        return Edits(len(new), len(old))
    a, b = _interned(old, new)
    start = Prefix.similarity(a, b)
    end = Postfix.similarity(a[start:], b[start:])
    a, b = a[start : len(a) - end], b[start : len(b) - end]
    exact = max(len(a), len(b)) <= EXACT_LIMIT or not a or not b
    if exact:
        distance = Indel.distance(a, b)
    else:
        distance = _anchored_distance(old[start : len(old) - end], new[start : len(new) - end])
    added = (distance + len(new) - len(old)) // 2
    return Edits(added, distance - added, exact)


def common_positions(old: Sequence[_T], new: Sequence[_T]) -> list[tuple[int, int]]:
    """The positions of a longest common subsequence."""
    blocks = LCSseq.editops(*_interned(old, new)).as_matching_blocks()
    return [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]


def _interned(old: Sequence[_T], new: Sequence[_T]) -> tuple[list[int], list[int]]:
    numbers: dict[_T, int] = {}
    counter = count()
    return list(map(numbers.setdefault, old, counter)), list(map(numbers.setdefault, new, counter))


def _anchored_distance(old: Sequence[str], new: Sequence[str]) -> int:
    """Match whole unchanged blocks first, then align what lies between them."""
    old_blocks, new_blocks = _blocks(old), _blocks(new)
    anchors = [(-1, -1), *common_positions(old_blocks, new_blocks), (len(old_blocks), len(new_blocks))]
    distance = 0
    for (old_from, new_from), (old_to, new_to) in pairwise(anchors):
        a, b = _interned(
            [unit for block in old_blocks[old_from + 1 : old_to] for unit in block],
            [unit for block in new_blocks[new_from + 1 : new_to] for unit in block],
        )
        windows = max(len(a), len(b)) // EXACT_LIMIT + 1
        for window in range(windows):
            distance += Indel.distance(_window(a, window, windows), _window(b, window, windows))
    return distance


def _window(units: list[int], index: int, windows: int) -> list[int]:
    return units[len(units) * index // windows : len(units) * (index + 1) // windows]


def _blocks(units: Sequence[str]) -> list[tuple[str, ...]]:
    """Cut where the content says so, and an insertion shifts no later cut."""
    cuts = [0]
    for position in range(2, len(units)):
        long_enough = position - cuts[-1] >= _MEAN_BLOCK // 4
        if long_enough and crc32("".join(units[position - 2 : position + 1]).encode()) % _MEAN_BLOCK == 0:
            cuts.append(position)
    return [tuple(units[start:end]) for start, end in pairwise([*cuts, len(units)])]
