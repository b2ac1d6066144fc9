"""Two versions of one source file, with their definitions paired."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from reviewer.model.outline import MODULE, Definition, Outline, owners_of, trees_of, units_of
from reviewer.units.align import Edits, common_positions, count_edits

Pair = tuple[Definition, Definition]
# Where a definition starts, or else the tree of one of its own statements.
_Landmark = tuple[Pair, bytes | None]


class Comparison:
    def __init__(self, path: str, old: Outline, new: Outline) -> None:
        self.path, self.old, self.new = path, old, new
        self.old_owners, self.new_owners = owners_of(old), owners_of(new)
        old_definitions, new_definitions = dict.fromkeys(self.old_owners), dict.fromkeys(self.new_owners)
        self.unchanged = _take_pairs(old_definitions, new_definitions, lambda d: (d.name, d.tree))
        self.modified = _take_pairs(old_definitions, new_definitions, lambda d: d.name)
        self.deleted, self.added = old_definitions, new_definitions
        # Filled by `link_moves`: the other end's path and definition.
        self.moved_out: dict[Definition, tuple[str, Definition]] = {}
        self.moved_in: dict[Definition, tuple[str, Definition]] = {}

    @property
    def same_tree(self) -> bool:
        return trees_of(self.old) == trees_of(self.new)

    @cached_property
    def changed_units(self) -> tuple[list[str], list[str]]:
        return _between_first_and_last_difference(self.old, self.new)

    @cached_property
    def edits(self) -> Edits:
        return count_edits(*self.changed_units)

    @cached_property
    def reordered(self) -> list[Pair]:
        """The pairs that changed places, and did not merely shift."""
        pairs = self.unchanged + self.modified
        pair_of = {definition: pair for pair in pairs for definition in pair}
        edited = set(self.modified)

        def landmarks(outline: Outline, owners: list[Definition]) -> list[_Landmark]:
            # Repeats are weights: of two neighbours that swapped, the plainer one is said to have moved.
            marks: list[_Landmark] = []
            for (part, _), owner in zip(outline, owners, strict=True):
                if pair := pair_of.get(owner):
                    weight = 2 if part.opens and pair not in edited else 3
                    marks += [(pair, None if part.opens else part.tree)] * weight
            return marks

        old, new = landmarks(self.old, self.old_owners), landmarks(self.new, self.new_owners)
        shared = set(old) & set(new)
        old, new = ([mark for mark in side if mark in shared] for side in (old, new))
        if old == new:
            return []
        in_place = {index for index, _ in common_positions(old, new)}
        displaced = {
            pair
            for index, (pair, statement) in enumerate(old)
            # The statements of an edited class or module may differ without having moved.
            if index not in in_place and (statement is None or pair not in edited)
        }
        return [pair for pair in pairs if pair in displaced]

    @property
    def review_churn(self) -> int:
        aside = {*self.moved_out, *self.moved_in}
        if self.reordered:
            # Which of two definitions passed the other is arbitrary, so set all unchanged ones aside.
            aside.update(definition for pair in self.unchanged for definition in pair)
        if not aside:
            return self.edits.churn
        old = [placed for placed, owner in zip(self.old, self.old_owners, strict=True) if owner not in aside]
        new = [placed for placed, owner in zip(self.new, self.new_owners, strict=True) if owner not in aside]
        return min(self.edits.churn, count_edits(*_between_first_and_last_difference(old, new)).churn)


def link_moves(comparisons: Iterable[Comparison]) -> None:
    """Pair definitions that left one place with equal ones that arrived in another."""
    comparisons = list(comparisons)
    departures: dict[bytes, deque[tuple[Comparison, Definition]]] = defaultdict(deque)
    for comparison in comparisons:
        for definition in comparison.deleted:
            if definition.name != MODULE:
                departures[definition.tree].append((comparison, definition))
    for comparison in comparisons:
        for definition in list(comparison.added):
            if departures.get(definition.tree):
                source, original = departures[definition.tree].popleft()
                del source.deleted[original], comparison.added[definition]
                source.moved_out[original] = (comparison.path, definition)
                comparison.moved_in[definition] = (source.path, original)


def _take_pairs(
    old: dict[Definition, None], new: dict[Definition, None], key: Callable[[Definition], Hashable]
) -> list[Pair]:
    """Pair in order those with equal keys, and remove them from both sides."""
    waiting: dict[Hashable, list[Definition]] = {}
    for definition in reversed(old):
        waiting.setdefault(key(definition), []).append(definition)
    pairs = [(partners.pop(), d) for d in new if (partners := waiting.get(key(d)))]
    for before, after in pairs:
        del old[before], new[after]
    return pairs


def _between_first_and_last_difference(old: Outline, new: Outline) -> tuple[list[str], list[str]]:
    shorter = min(len(old), len(new))
    start = end = 0
    while start < shorter and old[start][0].tree == new[start][0].tree:
        start += 1
    while end < shorter - start and old[-1 - end][0].tree == new[-1 - end][0].tree:
        end += 1
    return units_of(old[start : len(old) - end]), units_of(new[start : len(new) - end])
