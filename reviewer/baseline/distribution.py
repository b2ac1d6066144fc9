"""A history baseline in figures."""

from collections.abc import Iterable
from math import ceil
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from reviewer.baseline.history import History
from reviewer.baseline.outliers import RARITY, Ranks
from reviewer.model.results import Baseline, OutlierKind

_SHARES = {"min": 0, "p25": 25, "median": 50, "p75": 75, "p95": 95, "max": 100}


class Distribution(Baseline, frozen=True, kw_only=True):
    newly_measured: int
    quantiles: dict[str, dict[str, int]]
    flagged_from: dict[OutlierKind, int | None]
    notes: tuple[str, ...]


class HistoryReport(Struct, frozen=True, kw_only=True):
    schema_version: Literal[1] = 1
    base_commit: str
    baselines: tuple[Distribution, ...]


def describe(history: History, percentile: float) -> Distribution:
    sizes = [sample.total for sample in history.population.samples]
    ranks = Ranks(sizes, percentile)
    return Distribution(
        **asdict(history.population.summary()),
        newly_measured=history.newly_measured,
        quantiles={
            "net_units": _quantiles(size.net for size in sizes),
            "churn": _quantiles(size.churn for size in sizes),
            "review_churn": _quantiles(size.review_churn for size in sizes),
        },
        flagged_from={kind: ranks.threshold(kind) for kind in RARITY},
        notes=history.population.notes,
    )


def _quantiles(values: Iterable[int]) -> dict[str, int]:
    ordered = sorted(values)
    if not ordered:
        return {}
    return {name: ordered[max(0, ceil(len(ordered) * share / 100) - 1)] for name, share in _SHARES.items()}
