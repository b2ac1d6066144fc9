"""Ranks from comparing two entries at a time, on the tasks that both solved."""

from collections.abc import Callable, Iterable, Mapping

MAX_UNRANKED_TASKS = 10
# The size of an entry's solution to each task that it solved.
Sizes = Mapping[str, float]
Average = Callable[[Iterable[float]], float]


def rank_entries(entries: Mapping[str, Sizes], average: Average) -> dict[str, int]:
    """The fewer entries write less than one does, the better its rank. Some entries get none."""
    ranked = _comparable(entries)
    losses = {}
    for name, sizes in ranked.items():
        losses[name] = sum(_is_smaller(other, sizes, average) for other in ranked.values())
    order = sorted(losses.values())
    return {name: order.index(lost) + 1 for name, lost in losses.items()}


def _comparable(entries: Mapping[str, Sizes]) -> dict[str, Sizes]:
    """Entries of which any two have enough solved tasks in common. Those that solved more come first."""
    admitted: dict[str, Sizes] = {}
    for name in sorted(entries, key=lambda name: -len(entries[name])):
        sizes = entries[name]
        overlaps = [len(sizes.keys() & other.keys()) for other in admitted.values()]
        if min(overlaps, default=len(sizes)) > MAX_UNRANKED_TASKS:
            admitted[name] = sizes
    return admitted


def _is_smaller(one: Sizes, other: Sizes, average: Average) -> bool:
    both = one.keys() & other.keys()
    return average(one[task] for task in both) < average(other[task] for task in both)
