"""The checklist as notes beside the lines of a diff. The fields are those of GitHub's checks API."""

from typing import Literal

from msgspec import Struct

from reviewer.model.results import Review
from reviewer.prose import visible
from reviewer.report.summary import split_checklist

Level = Literal["failure", "warning", "notice"]


class Annotation(Struct, frozen=True, kw_only=True):
    path: str
    start_line: int
    end_line: int
    annotation_level: Level
    title: str
    message: str


def annotations(review: Review) -> list[Annotation]:
    """One for each item that the comment shows and that has a place in the head commit."""
    shown, _ = split_checklist(review)
    return [
        Annotation(
            path=item.path,
            start_line=item.line or 1,
            end_line=max(item.end_line or 1, item.line or 1),
            annotation_level="failure" if review.verdict == "blocked" else "warning",
            title=f"{item.title} ({item.check})" if item.check else item.title,
            message="\n".join([f"{item.evidence} {item.question}".rstrip(), *map(visible, item.diff)]),
        )
        for item in shown
        if item.path and not item.in_base
    ]
