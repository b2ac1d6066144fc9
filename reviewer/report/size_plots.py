"""Changes, plotted by size in front of the repository's history."""

from collections.abc import Sequence

from reviewer.baseline.samples import Population
from reviewer.languages.table import title_of
from reviewer.model.results import MIN_SAMPLES
from reviewer.model.triage import TriagedChange
from reviewer.prose import signed
from reviewer.report.plot import Plot, Point, size_axis
from reviewer.report.summary import VERDICT_NAMES

# More would push each other far from their places.
_NUMBERED_POINTS = 30


def size_plots(rows: Sequence[TriagedChange], populations: Sequence[Population]) -> dict[str, Plot]:
    """Return a plot for each language that has both changes and a baseline, by its title."""
    plots = {}
    for history in sorted(populations, key=lambda population: population.language):
        points = _points(rows, history.language)
        past = [Point(sample.total.churn, sample.total.net) for sample in history.samples]
        if history.source == "history" and points and len(past) >= MIN_SAMPLES:
            plots[f"{title_of(history.language)}: size against history"] = Plot(
                f"In grey: {history.description}.",
                size_axis("Churn: units added and deleted", (point.x for point in past + points)),
                size_axis("Net units", (point.y for point in past + points)),
                past,
                points,
            )
    return plots


def _points(rows: Sequence[TriagedChange], language: str) -> list[Point]:
    points = []
    for position, row in enumerate(rows, 1):
        if row.review is None or language not in row.review.totals:
            continue
        totals = row.review.totals[language]
        verdict = VERDICT_NAMES[row.review.verdict].lower()
        point = Point(
            totals.churn,
            totals.net_units,
            f"{row.name}: {verdict}, net {signed(totals.net_units)}, churn {totals.churn:,}",
            style=row.review.verdict,
            target=f"change-{position}",
            key=str(position) if position <= _NUMBERED_POINTS else "",
            name=f"{row.name} {row.title}" if row.number else row.name,
        )
        points.append(point)
    return points
