"""A review, or a triage of many, as one page."""

from collections.abc import Iterator, Sequence

from reviewer.baseline.samples import Population
from reviewer.model.results import VERDICTS, ChecklistItem, Review
from reviewer.model.triage import Triage, TriagedChange
from reviewer.prose import count, signed
from reviewer.report import summary
from reviewer.report.links import link_to_lines
from reviewer.report.page import render_page
from reviewer.report.plot import Plot, Point, size_axis
from reviewer.report.size import size_sentence
from reviewer.report.triage_rows import row_of
from reviewer.report.triage_text import GROUP_NAMES, tools_of

_LABELLED_POINTS = 6


def render_review(review: Review, populations: Sequence[Population], repository_url: str | None) -> str:
    row = row_of(review, review.head_commit[:7])
    return _render(summary.headline(review), Triage(changes=(row,)), populations, repository_url)


def render_triage(triage: Triage, populations: Sequence[Population], repository_url: str | None) -> str:
    close = sum(row.group == "to-review" and row.verdict == "close-review" for row in triage.changes)
    title = f"Triage: {count(len(triage.changes), 'change')}, {close:,} for close review"
    return _render(title, triage, populations, repository_url)


def _render(title: str, triage: Triage, populations: Sequence[Population], repository_url: str | None) -> str:
    def link(review: Review, item: ChecklistItem) -> str | None:
        if item.path is None:
            return None
        commit, path = review.head_commit, item.path
        if item.in_base:
            renamed = (file.old_path for file in review.files if file.path == item.path and file.old_path)
            commit, path = review.base_commit, next(renamed, item.path)
        return link_to_lines(repository_url, commit, path, item.line, item.end_line)

    return render_page(
        "changes.html",
        title=title,
        triage=triage,
        plots=list(_plots(triage.changes, populations)),
        summary=summary,
        size_sentence=size_sentence,
        group_names=GROUP_NAMES,
        verdicts=VERDICTS,
        tools_of=tools_of,
        link=link,
    )


def _plots(rows: Sequence[TriagedChange], populations: Sequence[Population]) -> Iterator[Plot]:
    for language in sorted({name for row in rows if row.review for name in row.review.totals}):
        history = [one for one in populations if (one.source, one.language) == ("history", language)]
        past = [Point(s.total.churn, s.total.net) for population in history for s in population.samples]
        points = [
            Point(
                totals.churn,
                totals.net_units,
                f"{row.name}: {row.verdict}, net {signed(totals.net_units)}, churn {totals.churn:,}",
                style=row.review.verdict,
                target=f"change-{position}",
                label=row.name if position <= _LABELLED_POINTS else "",
            )
            for position, row in enumerate(rows, 1)
            if row.review and (totals := row.review.totals.get(language))
        ]
        yield Plot(
            f"In grey: {history[0].description}." if past else f"No {language} history is shown.",
            size_axis("Churn: units added and deleted", (point.x for point in past + points)),
            size_axis("Net units", (point.y for point in past + points)),
            past,
            points,
        )
