"""The words that a change swapped in the code under test, which an assertion may simply follow."""

import re
from collections import Counter
from typing import NamedTuple

from reviewer.model.test_records import Assertion
from reviewer.reading.reading import Reading

_WORD = re.compile(r"\w+")
# How an assertion compares, as against what it expects.
_MATCHER = re.compile(r"assert\w*|expect|to[A-Z]\w*|self|not|in|is")
_TRUTH_VALUES = {"true", "false", "none", "null", "undefined"}


class _Swap(NamedTuple):
    lost: set[str]
    gained: set[str]
    kept: set[str]


class CodeEdits:
    """Pass this class to `reading.once`."""

    def __init__(self, reading: Reading) -> None:
        self._swaps = []
        for file in reading.checked("implementation"):
            for hunk in file.changed.patch().hunks:
                before = "".join(row.content for row in hunk.lines if row.origin == "-")
                after = "".join(row.content for row in hunk.lines if row.origin == "+")
                self._swaps.append(_swap(before, after))

    def explain(self, old: Assertion, new: Assertion) -> bool:
        """Whether one edit to the code makes the same swap as this edit to an assertion."""
        edit = _swap(old.shown, new.shown)
        return any(_makes_same_swap(swap, edit) for swap in self._swaps)


def _makes_same_swap(code: _Swap, assertion: _Swap) -> bool:
    if not assertion.lost or not assertion.gained:
        return False
    if not assertion.lost <= code.lost or not assertion.gained <= code.gained:
        return False
    # Any edit may turn a `true` into a `false`, so the two must name the same thing.
    return not assertion.lost <= _TRUTH_VALUES or bool(assertion.kept & code.kept)


def _swap(before: str, after: str) -> _Swap:
    old = Counter(_words(before))
    new = Counter(_words(after))
    return _Swap(lost=set(old - new), gained=set(new - old), kept=set(old & new))


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text) if not _MATCHER.fullmatch(word)]
