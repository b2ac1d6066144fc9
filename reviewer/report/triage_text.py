"""Triage, for a terminal."""

from itertools import groupby

from reviewer.model.triage import Group, Triage, TriagedChange
from reviewer.prose import count, shorten, signed
from reviewer.report.summary import CAVEAT
from reviewer.report.terminal import bold, table, wrapped

GROUP_NAMES: dict[Group, str] = {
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
        return "There are no open pull requests.\n"
    reviewed = [row for row in triage.changes if row.review]
    header, *lines = table([_HEADER, *map(_cells, reviewed)], "<<<<>><>")
    line_of = {row.name: line for row, line in zip(reviewed, lines, strict=True)}
    blocks = []
    for group, members in groupby(triage.changes, key=lambda row: row.group):
        rows = [line_of.get(row.name) or wrapped(f"{row.name}: {row.reason}") for row in members]
        title = bold(f"{GROUP_NAMES[group]}: {count(len(rows), 'change')}")
        blocks.append("\n".join([title, *([] if group == "error" else [header]), *rows]))
    return "\n\n".join([*blocks, "\n".join(map(wrapped, [*triage.notes, CAVEAT]))]) + "\n"


def tools_of(row: TriagedChange) -> str:
    return ", ".join(row.tools) or ("unnamed" if row.review and row.review.authorship.ai else "–")


def _cells(row: TriagedChange) -> list[str]:
    return [
        shorten(f"{row.name} {row.title}", 40) if row.number else row.name,
        (row.verdict or "").removesuffix("-review"),
        shorten(row.reason, 44),
        tools_of(row),
        "–" if row.net_units is None else signed(row.net_units),
        "–" if row.churn is None else f"{row.churn:,}",
        row.tests or "",
        f"{row.age_days} d",
    ]
