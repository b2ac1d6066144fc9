"""A backtest, for a terminal."""

from collections.abc import Callable

from reviewer.backtest.results import Backtest, Estimate
from reviewer.prose import count, signed
from reviewer.report.terminal import bold, table, wrapped

_Show = Callable[[float], str]


def render(result: Backtest) -> str:
    ours, theirs = result.reviewer, result.lines
    figures: list[tuple[str, Estimate | None, Estimate | None, _Show]] = [
        ("Changes flagged", ours.share_flagged, theirs.share_flagged, "{:.1%}".format),
        ("Likelier to be fixed", ours.times_likelier_fixed, theirs.times_likelier_fixed, "{:.1f}×".format),
        ("Fix in the top three", ours.top_three_rate, theirs.top_three_rate, "{:.0%}".format),
    ]
    rows = [[name, _cell(a, show), _cell(b, show), f"{a.n:,}"] for name, a, b, show in figures if a]
    lines = [
        bold(f"Backtest of {count(result.changes, 'change')} up to {result.base_commit[:7]}"),
        f"{count(result.fixes, 'fix', 'fixes')} among them led back to "
        f"{count(result.changes_fixed_later, 'change')}.",
        "",
    ]
    sentences = []
    if rows:
        lines += [*table([["", "reviewer", "counting lines", "n"], *rows], "<<<>"), ""]
        sentences.append(
            "Brackets hold 95% bootstrap ranges. Counting lines flags the same number of changes, "
            "the longest ones, and ranks definitions by lines added."
        )
    if lead := result.top_three_lead:
        points = _cell(lead, lambda share: signed(round(100 * share)))
        doubt = " That could be chance." if lead.low <= 0 <= lead.high else ""
        sentences.append(f"The reading order against lines added, in points: {points}.{doubt}")
    return "\n".join([*lines, *map(wrapped, [*sentences, *result.notes]), ""])


def _cell(estimate: Estimate | None, show: _Show) -> str:
    if estimate is None:
        return "too few"
    return f"{show(estimate.value)} ({show(estimate.low)} to {show(estimate.high)})"
