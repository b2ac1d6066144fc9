"""What a backtest found. The fields are the JSON keys."""

from typing import Literal

from msgspec import Struct


class Estimate(Struct, frozen=True, kw_only=True):
    """A figure, the number of changes behind it, and its 95% bootstrap range."""

    value: float
    low: float
    high: float
    n: int


class Scores(Struct, frozen=True, kw_only=True):
    """How one method did. A figure is null where history is too short to give it."""

    share_flagged: Estimate | None
    times_likelier_fixed: Estimate | None
    top_three_rate: Estimate | None


class Backtest(Struct, frozen=True, kw_only=True):
    """How well flags and the reading order pointed at later fixes, beside counting lines."""

    schema_version: Literal[1] = 1
    base_commit: str
    changes: int
    fixes: int
    changes_fixed_later: int
    reviewer: Scores
    lines: Scores
    top_three_lead: Estimate | None
    notes: tuple[str, ...]
