"""The tests on both sides of a change, paired: the same, renamed or moved."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Indel

from reviewer.matching import grouped
from reviewer.model.test_records import Assertion, Test
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

# The share of its units that an edited test keeps, when we say that it was moved or renamed.
_SAME_TITLE_LIKENESS = 0.5
_OTHER_TITLE_LIKENESS = 0.75
_MAX_LIKENESS_TRIALS = 100_000


class Placed(NamedTuple):
    file: SourceFile
    test: Test


class Pair(NamedTuple):
    old_file: SourceFile
    old: Test
    file: SourceFile
    new: Test

    @property
    def is_edited(self) -> bool:
        return self.old.stamp != self.new.stamp


class Pairing(NamedTuple):
    pairs: list[Pair]
    gone: list[Placed]
    added: list[Placed]


# The surest first.
_IDENTITIES: tuple[Callable[[Placed], Hashable], ...] = (
    lambda placed: (placed.file, placed.test.name, placed.test.stamp),
    lambda placed: (placed.file, placed.test.stamp),
    lambda placed: (placed.file, placed.test.name),
    lambda placed: placed.test.stamp,
    lambda placed: (placed.test.title, placed.test.code),
    lambda placed: placed.test.code,
)


class Suite:
    """The changed test files of one family of languages."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.files = files
        before = []
        after = []
        for file in files:
            before += [Placed(file, test) for test in file.old.tests.tests]
            after += [Placed(file, test) for test in file.new.tests.tests]
        self.pairs, self.gone, self.added = _pair_alike(_pair_equal(before, after, _IDENTITIES))
        self.edited = [pair for pair in self.pairs if pair.is_edited]

    @cached_property
    def helpers(self) -> Pairing:
        before = []
        after = []
        for file in self.files:
            before += [Placed(file, helper) for helper in file.old.tests.helpers]
            after += [Placed(file, helper) for helper in file.new.tests.helpers]
        return _pair_equal(before, after, _IDENTITIES[:3])

    @cached_property
    def assertions_in_new_places(self) -> list[Assertion]:
        """The assertions of new tests, and those that helpers gained."""
        assertions: list[Assertion] = []
        for _, test in (*self.added, *self.helpers.added):
            assertions += test.assertions
        for pair in self.helpers.pairs:
            if pair.is_edited:
                assertions += assertions_only_in(pair.new, pair.old)
        return assertions


def suites_of(reading: Reading) -> list[Suite]:
    """Pass this to `reading.once`."""
    files = []
    for file in reading.checked("test"):
        if file.comparison and not file.comparison.same_tree and not reading.roles.is_sample(file.old_path):
            files.append(file)
    return [Suite(family) for family in grouped(files, lambda file: file.family)]


def runs(test: Test) -> bool:
    """Whether nothing on the test, or on a group around it, switches it off for good."""
    for holder in (*test.groups, test):
        if any(skip.when == "always" and not skip.case for skip in holder.skips):
            return False
    return True


def assertions_only_in(test: Test, other: Test) -> list[Assertion]:
    keys = keys_of(other.assertions)
    return [assertion for assertion in test.assertions if assertion.key not in keys]


def keys_of(assertions: Iterable[Assertion]) -> set[str]:
    return {assertion.key for assertion in assertions}


def likeness(old: Test, new: Test) -> float:
    """Return the share of units that two tests have in common, or 0 if they cannot be the same test."""
    least = _SAME_TITLE_LIKENESS if old.title == new.title else _OTHER_TITLE_LIKENESS
    return Indel.normalized_similarity(old.units, new.units, score_cutoff=least)


def _pair_equal(
    gone: list[Placed], added: list[Placed], identities: Sequence[Callable[[Placed], Hashable]]
) -> Pairing:
    pairing = Pairing([], gone, added)
    for identity in identities:
        if not pairing.gone or not pairing.added:
            break
        waiting = {identity(group[0]): group for group in grouped(pairing.added, identity)}
        partners = {}
        for old in pairing.gone:
            twins = waiting.get(identity(old))
            if twins:
                partners[old] = twins.pop(0)
        pairing = _with_pairs(pairing, partners)
    return pairing


def _pair_alike(pairing: Pairing) -> Pairing:
    by_title_alone = len(pairing.gone) * len(pairing.added) > _MAX_LIKENESS_TRIALS
    scores = {}
    for old in pairing.gone:
        for new in pairing.added:
            has_same_title = old.test.title == new.test.title
            score = likeness(old.test, new.test) if has_same_title or not by_title_alone else 0
            if score:
                scores[old, new] = (has_same_title, score)
    partners = {}
    taken = set()
    for old, new in sorted(scores, key=scores.__getitem__, reverse=True):
        if old not in partners and new not in taken:
            partners[old] = new
            taken.add(new)
    return _with_pairs(pairing, partners)


def _with_pairs(pairing: Pairing, partners: dict[Placed, Placed]) -> Pairing:
    taken = set(partners.values())
    return Pairing(
        pairs=pairing.pairs + [Pair(*old, *new) for old, new in partners.items()],
        gone=[old for old in pairing.gone if old not in partners],
        added=[new for new in pairing.added if new not in taken],
    )
