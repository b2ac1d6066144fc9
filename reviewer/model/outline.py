"""A source file as units, in a form that no longer depends on its language."""

from collections.abc import Iterable
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

# Raise this whenever a count could change: it keys the baseline cache.
METRIC_VERSION = 4
MODULE = "<module>"
END_BLOCK = "EndBlock"


class Part(NamedTuple):
    """A run of units with one owner: a whole function, or one statement of a class or a module.

    A unit is its kind, then a space and its identifiers or value, if it has any.
    """

    owner: str
    # Whether the owner's definition starts here. Several definitions may share a name.
    opens: bool
    units: tuple[str, ...]
    # Equal only when the full syntax trees are, which equal units do not promise.
    tree: bytes
    branches: int
    line: int
    end_line: int
    # Whether the parser failed somewhere in it, so that its units are a guess.
    unread: bool = False


# A file's parts in order, each with the number to add to its lines. Versions of a file share parts.
Outline = list[tuple[Part, int]]


class Definition:
    """The parts that one function, class or module owns."""

    __slots__ = ("name", "parts", "position", "tree")

    def __init__(self, name: str, position: int) -> None:
        self.name = name
        self.position = position
        self.parts: Outline = []
        self.tree = b""

    @property
    def units(self) -> list[str]:
        return units_of(self.parts)

    @property
    def branches(self) -> int:
        return branches_of(self.parts)


def digest(tokens: Iterable[str]) -> bytes:
    return blake2b("\0".join(tokens).encode(errors="surrogatepass"), digest_size=12).digest()


def fingerprint(*tokens: str) -> str:
    return digest(tokens)[:6].hex()


def units_of(outline: Outline) -> list[str]:
    return list(chain.from_iterable([part.units for part, _ in outline]))


def branches_of(outline: Outline) -> int:
    return sum(part.branches for part, _ in outline)


def trees_of(outline: Outline) -> list[bytes]:
    return [part.tree for part, _ in outline]


def owners_of(outline: Outline) -> list[Definition]:
    """The definition that each part belongs to."""
    current: dict[str, Definition] = {}
    owners = []
    for position, placed in enumerate(outline):
        part = placed[0]
        if part.opens or part.owner not in current:
            current[part.owner] = Definition(part.owner, position)
        owner = current[part.owner]
        owner.parts.append(placed)
        owner.tree += part.tree
        owners.append(owner)
    return owners


def owners_by_line(outline: Outline, owners: list[Definition]) -> dict[int, Definition]:
    spans = [
        (range(part.line + offset, part.end_line + offset + 1), owner)
        for (part, offset), owner in zip(outline, owners, strict=True)
    ]
    # Longest first, so that a function inside a top-level `if` keeps its own lines.
    return {line: owner for lines, owner in sorted(spans, key=lambda span: -len(span[0])) for line in lines}
