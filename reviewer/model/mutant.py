"""A small fault to plant in a changed statement, to learn whether the tests notice."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple


class Span(NamedTuple):
    """Columns count bytes of UTF-8."""

    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Mutant:
    path: str
    # The line and column at which the statement starts.
    statement: tuple[int, int]
    span: Span
    # The expression that takes the span's place. None deletes the statement.
    replacement: str | None
    # For people: the first line that differs, and the statement on one line before and after the edit.
    line: int
    before: str
    after: str
    # Returns the whole file, with the fault in it.
    edited_file: Callable[[], bytes] = field(compare=False)
    # Whether faults of its kind mostly survive for a harmless reason.
    is_hint: bool = False
