"""Replayed changes as figures, each with a bootstrap range."""

from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean, quantiles
from typing import TypeVar

from reviewer.backtest.replay import Replayed
from reviewer.backtest.results import Backtest, Estimate, Scores
from reviewer.prose import count

FIRST = 3
# A bootstrap of fewer cases shows a range that is too narrow.
MIN_CASES = 10
CAVEAT = (
    "Fix commits are a rough guide to defects: some mend no defect, many defects are mended under "
    "another title or never, blame can name the wrong change, and recent changes have had little time."
)
_RESAMPLES = 1000
_Case = TypeVar("_Case")


def score(tip: str, changes: Sequence[Replayed], notes: Sequence[str] = ()) -> Backtest:
    judged = [change for change in changes if change.flagged is not None]
    flags = [bool(change.flagged) for change in judged]
    longest = set(sorted(judged, key=lambda change: -change.lines_changed)[: sum(flags)])

    ranked = [change for change in changes if change.fixed and len(change.order) > FIRST]
    hits = [not change.fixed.isdisjoint(change.order[:FIRST]) for change in ranked]
    line_hits = [not change.fixed.isdisjoint(change.order_by_lines[:FIRST]) for change in ranked]

    ours = _scores(judged, flags, hits)
    return Backtest(
        base_commit=tip,
        changes=len(changes),
        fixes=sum(change.is_fix for change in changes),
        changes_fixed_later=sum(bool(change.fixed) for change in changes),
        reviewer=ours,
        lines=_scores(judged, [change in longest for change in judged], line_hits),
        top_three_lead=_estimate([a - b for a, b in zip(hits, line_hits, strict=True)], fmean),
        notes=(*notes, *_shortfalls(ours, len(judged), len(ranked)), CAVEAT),
    )


def _scores(judged: Sequence[Replayed], flags: Sequence[bool], hits: Sequence[bool]) -> Scores:
    outcomes = [(flag, bool(change.fixed)) for flag, change in zip(flags, judged, strict=True)]
    enough = min(sum(flags), sum(fixed for _, fixed in outcomes)) >= MIN_CASES
    return Scores(
        share_flagged=_estimate(flags, fmean),
        times_likelier_fixed=_estimate(outcomes, _risk_ratio) if enough else None,
        top_three_rate=_estimate(hits, fmean),
    )


def _risk_ratio(outcomes: Sequence[tuple[bool, bool]]) -> float | None:
    flagged = [fixed for flag, fixed in outcomes if flag]
    others = [fixed for flag, fixed in outcomes if not flag]
    return fmean(flagged) / fmean(others) if flagged and any(others) else None


def _estimate(
    cases: Sequence[_Case], statistic: Callable[[Sequence[_Case]], float | None]
) -> Estimate | None:
    if len(cases) < MIN_CASES or (value := statistic(cases)) is None:
        return None
    random = Random(0)
    draws = [statistic(random.choices(cases, k=len(cases))) for _ in range(_RESAMPLES)]
    low, *_, high = quantiles([draw for draw in draws if draw is not None], n=40, method="inclusive")
    return Estimate(value=round(value, 3), low=round(low, 3), high=round(high, 3), n=len(cases))


def _shortfalls(scores: Scores, judged: int, ranked: int) -> list[str]:
    notes = []
    if scores.share_flagged is None:
        notes.append(
            f"Too little history to judge the flags: {count(judged, 'change')} had a baseline, "
            f"and it takes {MIN_CASES}."
        )
    elif scores.times_likelier_fixed is None:
        notes.append(
            f"Too little history to compare flagged changes with the rest: it takes {MIN_CASES} flagged "
            f"changes, and {MIN_CASES} that were fixed later, not all of them flagged."
        )
    if scores.top_three_rate is None:
        notes.append(
            f"Too little history to judge the reading order: {count(ranked, 'change')} had more than three "
            f"changed definitions and a later fix, and it takes {MIN_CASES}."
        )
    return notes
