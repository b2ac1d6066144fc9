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
    for solved in sorted(set(map(len, entries.values())), reverse=True):
        peers = {name: sizes for name, sizes in entries.items() if len(sizes) == solved}
        fitting = _comparable_with(admitted, peers)
        # Between peers that cannot be compared, only their names could choose.
        admitted |= _comparable_with(fitting, fitting)
        if not admitted:
            break
    return admitted


def _comparable_with(others: Mapping[str, Sizes], entries: Mapping[str, Sizes]) -> dict[str, Sizes]:
    comparable = {}
    for name, sizes in entries.items():
        if all(len(sizes.keys() & other.keys()) > MAX_UNRANKED_TASKS for other in others.values()):
            comparable[name] = sizes
    return comparable


def _is_smaller(one: Sizes, other: Sizes, average: Average) -> bool:
    both = one.keys() & other.keys()
    return average(one[task] for task in both) < average(other[task] for task in both)
