"""Finding changes that edit the same definitions in much the same way."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from reviewer.git.change import Change, ChangedFile
from reviewer.model.outline import MODULE
from reviewer.model.results import Review

_MIN_SHARED_PLACES = 0.5
_MIN_SHARED_WORDS = 0.3
_WORD = re.compile(rb"\w+|[<>=!]=|[-+*/%<>]")


class Edits(NamedTuple):
    """Where a change edits the implementation, and which words it adds (`+`) and removes (`-`) there."""

    places: frozenset[str]
    words: dict[str, float]


def edits_of(change: Change, review: Review) -> Edits:
    edited = {file.path: file for file in review.files if file.role == "implementation" and file.churn}
    existing: set[str] = set()
    others: set[str] = set()
    for file in edited.values():
        for definition in file.definitions:
            # Versions of one fix differ in their imports, and in the names of their new helpers.
            is_telling = definition.status != "added" and definition.name != MODULE
            places = existing if is_telling else others
            places.add(f"{file.old_path or file.path}:{definition.name}")
    files = [file for file in change.files if file.path in edited]
    return Edits(frozenset(existing or others), _weighed_words(files))


def find_similar(edits: Mapping[str, Edits]) -> dict[str, list[str]]:
    """Give each change's name the names of those like it."""
    similar = defaultdict(list)
    for (name, one), (other_name, other) in combinations(edits.items(), 2):
        same_places = _share(one.places, other.places) >= _MIN_SHARED_PLACES
        if same_places and _cosine(one.words, other.words) >= _MIN_SHARED_WORDS:
            similar[name].append(other_name)
            similar[other_name].append(name)
    return similar


def _weighed_words(files: Sequence[ChangedFile]) -> dict[str, float]:
    """A word weighs less the more the files held it before: any two new options share their boilerplate."""
    before: Counter[bytes] = Counter()
    after: Counter[bytes] = Counter()
    for file in files:
        before.update(_WORD.findall(file.old.data if file.old else b""))
        after.update(_WORD.findall(file.new.data if file.new else b""))
    weights = {}
    for word in before | after:
        if before[word] != after[word]:
            sign = "+" if after[word] > before[word] else "-"
            weights[sign + word.decode()] = 1 / (1 + min(before[word], after[word]))
    return weights


def _share(one: frozenset[str], other: frozenset[str]) -> float:
    if not one or not other:
        return 0
    return len(one & other) / math.sqrt(len(one) * len(other))


def _cosine(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    shared = sum(weight * other[word] for word, weight in one.items() if word in other)
    return shared and shared / (math.hypot(*one.values()) * math.hypot(*other.values()))
