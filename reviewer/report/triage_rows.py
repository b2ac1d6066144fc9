"""From reviews to ranked rows."""

from collections.abc import Iterable
from typing import get_args

from reviewer.model.results import VERDICTS, Review
from reviewer.model.triage import Group, TriagedChange
from reviewer.prose import code
from reviewer.report.summary import things_to_check


def row_of(review: Review, name: str) -> TriagedChange:
    language = max(review.totals, key=lambda name: review.totals[name].churn, default=None)
    totals = review.totals[language] if language else None
    return TriagedChange(
        name=name,
        group="blocked" if review.verdict == "blocked" else "to-review",
        verdict=review.verdict,
        reason=_main_reason(review),
        tools=review.authorship.tools,
        language=language,
        net_units=totals.net_units if totals else None,
        churn=totals.churn if totals else None,
        tests=review.tests.status,
        review=review,
    )


def ranked(rows: Iterable[TriagedChange]) -> tuple[TriagedChange, ...]:
    def need(row: TriagedChange) -> tuple[int, ...]:
        group = get_args(Group).index(row.group)
        if row.review is None:
            return (group,)
        severities = [item.severity for item in row.review.checklist]
        to_read = max((totals.review_churn for totals in row.review.totals.values()), default=0)
        verdict = VERDICTS.index(row.review.verdict)
        return group, verdict, -severities.count("high"), -severities.count("medium"), -to_read

    return tuple(sorted(rows, key=need))


def sections(rows: Iterable[TriagedChange]) -> list[tuple[Group, list[TriagedChange]]]:
    """Split ranked rows under their headings. A blocked version of a change stays with the others."""
    found: list[tuple[Group, list[TriagedChange]]] = []
    to_review: set[str] = set()
    for row in rows:
        group = row.group
        if group == "blocked" and to_review.intersection(row.similar_to):
            group = "to-review"
        if group == "to-review":
            to_review.add(row.name)
        if not found or found[-1][0] != group:
            found.append((group, []))
        found[-1][1].append(row)
    return found


def _main_reason(review: Review) -> str:
    if not review.files:
        return "Nothing changed"
    if review.verdict == "blocked":
        failures = review.tests.failures
        return f"Fails: {code(failures[0].test)}" if failures else "Tests fail"
    grave = things_to_check(review)
    if grave:
        return grave[0].title + (f", and {len(grave) - 1:,} more" if grave[1:] else "")
    if review.reading_order:
        first = review.reading_order[0]
        return f"Read {code(first.definition if first.definition not in (None, '<module>') else first.path)}"
    if all(file.cosmetic for file in review.files):
        return "Formatting or comments only"
    if any(file.role == "implementation" for file in review.files):
        return "Nothing unusual"
    return "No implementation code"
