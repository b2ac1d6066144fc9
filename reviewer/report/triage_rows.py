"""From reviews to ranked rows."""

from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from reviewer.model.results import VERDICTS, Review
from reviewer.model.triage import Group, TriagedChange
from reviewer.prose import code
from reviewer.report.summary import things_to_check

# A merged change keeps its group, which programs read, and is shown apart.
Section = Literal[Group, "merged"]
# Rows that make much the same change. Most have one row.
Family = list[TriagedChange]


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
    """Versions of one change stand together, where the most pressing of them would."""
    in_order = []
    for family in _families(sorted(rows, key=_need)):
        in_order += sorted(family, key=_promise)
    return tuple(in_order)


def _families(rows: Sequence[TriagedChange]) -> list[Family]:
    """Gather the rows that `similar_to` links, within a section. A blocked one joins those to review."""
    left = {row.name: row for row in rows}
    found = []
    for row in rows:
        if left.pop(row.name, None) is None:
            continue
        family = [row]
        # The list grows as it is read.
        for member in family:
            for name in member.similar_to:
                if name in left and _can_stand_together(row, left[name]):
                    family.append(left.pop(name))
        members = {member.name for member in family}
        found.append([each for each in rows if each.name in members])
    return found


def sections(rows: Sequence[TriagedChange]) -> dict[Section, list[Family]]:
    """Split ranked rows into families, under their headings."""
    found: dict[Section, list[Family]] = {}
    for family in _families(rows):
        found.setdefault(_section(family[0]), []).append(family)
    return found


def _section(row: TriagedChange) -> Section:
    return "merged" if row.merged else row.group


def _can_stand_together(one: TriagedChange, other: TriagedChange) -> bool:
    both = {_section(one), _section(other)}
    return len(both) == 1 or both == {"to-review", "blocked"}


def _need(row: TriagedChange) -> tuple[int, ...]:
    section = get_args(Section).index(_section(row))
    if row.review is None:
        return (section,)
    severities = [item.severity for item in row.review.checklist]
    to_read = max((totals.review_churn for totals in row.review.totals.values()), default=0)
    verdict = VERDICTS.index(row.review.verdict)
    return section, row.conflicts, verdict, -severities.count("high"), -severities.count("medium"), -to_read


def _promise(row: TriagedChange) -> tuple[int, ...]:
    return row.group == "blocked", row.tests != "passed", row.churn or 0, row.conflicts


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
