"""Triage, for a terminal."""

from collections.abc import Sequence

from reviewer.model.triage import Triage, TriagedChange
from reviewer.prose import count, listing, shorten, signed
from reviewer.report.summary import CAVEAT
from reviewer.report.terminal import bold, table, wrapped
from reviewer.report.triage_rows import Section, sections

GROUP_NAMES: dict[Section, str] = {
    "to-review": "To review",
    "blocked": "Blocked",
    "draft": "Drafts",
    "approved": "Approved at their head",
    "error": "Could not be reviewed",
    "merged": "Already merged",
}
_HEADER = ("", "verdict", "reason", "AI tool", "net", "churn", "tests", "age")


def render(triage: Triage) -> str:
    if not triage.changes:
        return "\n".join(triage.notes or ["There are no open pull requests."]) + "\n"
    reviewed = [row for row in triage.changes if row.review]
    header, *lines = table([_HEADER, *map(_cells, reviewed)], "<<<<>><>")
    line_of = {row.name: line for row, line in zip(reviewed, lines, strict=True)}
    blocks = []
    for section, families in sections(triage.changes).items():
        size = sum(map(len, families))
        block = [bold(f"{GROUP_NAMES[section]}: {count(size, 'change')}")]
        if section != "error":
            block.append(header)
        for family in families:
            block += [line_of.get(row.name) or wrapped(f"{row.name}: {row.reason}") for row in family]
            if section != "merged":
                block += _likeness(family, triage)
        blocks.append("\n".join(block))
    return "\n\n".join([*blocks, "\n".join(map(wrapped, [*triage.notes, CAVEAT]))]) + "\n"


def _likeness(family: Sequence[TriagedChange], triage: Triage) -> list[str]:
    """Return a line on how the rows above it are alike, and are like others, if they are."""
    sentences = []
    if len(family) > 1:
        sizes = ", ".join(f"{row.churn or 0:,}" for row in family)
        sentences.append(f"These {len(family):,} make much the same change, with a churn of {sizes}.")
    alike = {name for row in family for name in row.similar_to} - {row.name for row in family}
    others = [row for row in triage.changes if row.name in alike]
    if others:
        names = [f"{row.name} (merged)" if row.merged else row.name for row in others]
        sentences.append(f"Much like {listing(names)}.")
    return [wrapped("↑ " + " ".join(sentences), "  ")] if sentences else []


def tools_of(row: TriagedChange) -> str:
    return ", ".join(row.tools) or ("unnamed" if row.review and row.review.authorship.ai else "–")


def _cells(row: TriagedChange) -> list[str]:
    verdict = (row.verdict or "").removesuffix("-review")
    return [
        shorten(f"{row.name} {row.title}", 40) if row.number else row.name,
        f"{verdict}, conflicts" if row.conflicts and not row.merged else verdict,
        shorten(row.reason, 44),
        tools_of(row),
        "–" if row.net_units is None else signed(row.net_units),
        "–" if row.churn is None else f"{row.churn:,}",
        row.tests or "",
        f"{row.age_days} d",
    ]
