"""Telling what a change introduced from what it only moved, renamed or re-indented."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from reviewer.languages.python.edits import Edit, Scope

T = TypeVar("T")


def introduced(
    edits: Sequence[Edit], find: Callable[[Scope], Iterable[T]], key: Callable[[T], Hashable]
) -> list[tuple[Edit, T]]:
    """List what `find` sees after the change, less as many equal things as it saw before, in any edit."""
    return _surplus([(edit, edit.new, edit.old) for edit in edits], find, key)


def removed(
    edits: Sequence[Edit], find: Callable[[Scope], Iterable[T]], key: Callable[[T], Hashable]
) -> list[tuple[Edit, T]]:
    """List what `find` saw before the change, and no longer sees."""
    return _surplus([(edit, edit.old, edit.new) for edit in edits], find, key)


def _surplus(
    sides: Sequence[tuple[Edit, Scope | None, Scope | None]],
    find: Callable[[Scope], Iterable[T]],
    key: Callable[[T], Hashable],
) -> list[tuple[Edit, T]]:
    unmatched: list[tuple[Edit, T]] = []
    elsewhere: Counter[Hashable] = Counter()
    # A partner in the same definition comes first, so that the surplus is blamed on the right one.
    for edit, this, other in sides:
        partners: Counter[Hashable] = Counter()
        if other:
            partners.update(map(key, find(other)))
        if this:
            unmatched += [(edit, found) for found in find(this) if not _take(partners, key(found))]
        elsewhere.update(partners)
    return [(edit, found) for edit, found in unmatched if not _take(elsewhere, key(found))]


def _take(counter: Counter[Hashable], key: Hashable) -> bool:
    if counter[key] <= 0:
        return False
    counter[key] -= 1
    return True
