"""A review, or a triage of many, as one page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from reviewer.baseline.samples import Population
from reviewer.model.results import VERDICTS, ChecklistItem, Review
from reviewer.model.triage import Triage, TriagedChange
from reviewer.prose import code, count, listing
from reviewer.report import summary
from reviewer.report.diff import Diff
from reviewer.report.links import link_to_lines
from reviewer.report.page import render_page
from reviewer.report.size import size_sentence
from reviewer.report.size_plots import size_plots
from reviewer.report.subject import Subject
from reviewer.report.triage_rows import row_of, sections
from reviewer.report.triage_text import GROUP_NAMES, tools_of


class _Entry(NamedTuple):
    """A row, and its place in the ranking."""

    position: int
    row: TriagedChange


def render_review(
    review: Review,
    populations: Sequence[Population],
    repository_url: str | None,
    subject: Subject | None = None,
    diff: Diff | None = None,
) -> str:
    subject = subject or Subject()
    name = subject.branch or review.head_commit[:7]
    return _render(
        "review.html",
        repository_url,
        title=" · ".join(filter(None, [summary.headline(review), name, subject.repository])),
        review=review,
        subject=subject,
        diff=diff,
        plots=size_plots([row_of(review, name)], populations),
    )


def render_triage(triage: Triage, populations: Sequence[Population], repository_url: str | None) -> str:
    to_review = [row for row in triage.changes if row.group == "to-review" and not row.merged]
    close = sum(row.verdict == "close-review" for row in to_review)
    positions = {row.name: position for position, row in enumerate(triage.changes, 1)}
    groups = []
    for group, families in sections(triage.changes).items():
        entries = []
        for family in families:
            entries.append([_Entry(positions[row.name], row) for row in family])
        groups.append((GROUP_NAMES[group], sum(map(len, families)), entries))
    return _render(
        "triage.html",
        repository_url,
        title=f"Triage: {count(len(triage.changes), 'change')}, {close:,} for close review",
        repository=urlsplit(repository_url or "").path.strip("/"),
        triage=triage,
        groups=groups,
        diff=None,
        plots=size_plots(triage.changes, populations),
        tools_of=tools_of,
        similar_sentence=_similar_sentence,
    )


def _render(template: str, repository_url: str | None, **values: object) -> str:
    return render_page(
        Path(template),
        summary=summary,
        size_sentence=size_sentence,
        verdicts=VERDICTS,
        link=partial(_link, repository_url),
        **values,
    )


def _link(repository_url: str | None, review: Review, item: ChecklistItem) -> str | None:
    if item.path is None:
        return None
    commit, path = review.head_commit, item.path
    if item.in_base:
        renamed = (file.old_path for file in review.files if file.path == item.path and file.old_path)
        commit, path = review.base_commit, next(renamed, item.path)
    return link_to_lines(repository_url, commit, path, item.line, item.end_line)


def _similar_sentence(row: TriagedChange) -> str:
    return f"Similar to {listing([code(name) for name in row.similar_to], 2)}"
