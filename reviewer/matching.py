"""Grouping things, and pairing those from before a change with those from after it."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def words(name: str) -> list[str]:
    """Split a name into lower-case words: `parseHTTP_reply` gives parse, http and reply."""
    return [word.lower() for word in _WORD.findall(name)]


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    """Group items with equal keys. Groups and their members keep the order given."""
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def unpaired(these: Iterable[T], those: Iterable[T], *keys: Callable[[T], Hashable]) -> list[T]:
    """Return what is left of `these` once each of `those` has cancelled one. Keys are tried in order."""
    left = list(these)
    partners = list(those)
    for key in keys:
        waiting = {key(group[0]): group for group in grouped(partners, key)}
        still_left = []
        for item in left:
            matches = waiting.get(key(item))
            if matches:
                matches.pop()
            else:
                still_left.append(item)
        left = still_left
        partners = [item for group in waiting.values() for item in group]
    return left
