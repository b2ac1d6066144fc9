"""Where two trees differ, read from their bytes: making an object for each entry is slow."""

import re
from collections.abc import Iterator
from functools import lru_cache
from stat import S_ISDIR, S_ISREG
from typing import NamedTuple

import pygit2

from reviewer.git.quoting import printable
from reviewer.git.repository import Repository
from reviewer.git.snapshot import load

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
_ENTRY = re.compile(rb"[0-7]+ [^\0]+\0.{20}", re.DOTALL)


class Entry(NamedTuple):
    mode: int
    oid: pygit2.Oid

    @property
    def is_regular(self) -> bool:
        return S_ISREG(self.mode)


def differing_entries(
    repository: Repository, old: pygit2.Oid, new: pygit2.Oid
) -> Iterator[tuple[str, Entry | None, Entry | None]]:
    """Each path that is no folder. Unlike libgit2's diff, it never opens a folder that is unchanged."""
    pending: list[tuple[str, pygit2.Oid | None, pygit2.Oid | None]] = [("", old, new)]
    while pending:
        prefix, *trees = pending.pop()
        a, b = (_raw_entries(repository, tree) if tree is not None else frozenset() for tree in trees)
        before, after = dict(map(_parse, a - b)), dict(map(_parse, b - a))
        for name in sorted(before | after):
            path = prefix + printable(name)
            was, now = before.get(name), after.get(name)
            old_folder, new_folder = (e.oid if e and S_ISDIR(e.mode) else None for e in (was, now))
            if old_folder != new_folder:
                pending.append((path + "/", old_folder, new_folder))
            was, now = (e if e and not S_ISDIR(e.mode) else None for e in (was, now))
            if was != now:
                yield path, was, now


@lru_cache(maxsize=256)
def _raw_entries(repository: Repository, tree: pygit2.Oid) -> frozenset[bytes]:
    # git knows the empty tree without storing it.
    if str(tree) == EMPTY_TREE:
        return frozenset()
    return frozenset(_ENTRY.findall(load(repository, tree).read_raw()))


def _parse(raw: bytes) -> tuple[bytes, Entry]:
    digits, _, name = raw[:-21].partition(b" ")
    mode = int(digits, 8)
    # Early versions of git stored other permissions too. Only the owner's x counts.
    return name, Entry(mode & 0o170100, pygit2.Oid(raw=raw[-20:]))
