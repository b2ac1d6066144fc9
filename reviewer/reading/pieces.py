"""The units of each piece of source, kept by its text, so that what a change leaves alone is walked once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from reviewer.model.outline import Outline

_MAX_UNITS = 2_000_000


class Piece(NamedTuple):
    outline: Outline
    # Where indentation makes blocks: the name and body indentation of the class that the piece ends with.
    open_class: tuple[str, int] | None = None


# By a digest of the text, and of whatever else decides how it reads.
Pieces = dict[bytes, Piece]

_known: Pieces = {}
_known_units = 0
_noted: ContextVar[Pieces | None] = ContextVar("noted pieces", default=None)


def piece_of(key: bytes, read: Callable[[], Piece]) -> Piece:
    piece = _known.get(key)
    if piece is None:
        piece = read()
        learn({key: piece})
    noted = _noted.get()
    if noted is not None:
        noted[key] = piece
    return piece


def learn(pieces: Pieces) -> None:
    global _known_units
    if _known_units > _MAX_UNITS:
        _known.clear()
        _known_units = 0
    _known.update(pieces)
    for piece in pieces.values():
        _known_units += sum(len(part.units) for part, _ in piece.outline)


@contextmanager
def noting_pieces() -> Iterator[Pieces]:
    """Collect the pieces that are asked for meanwhile."""
    noted: Pieces = {}
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)
