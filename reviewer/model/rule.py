"""Wording a hit as a subject and its evidence, as the checks of tests do."""

from collections.abc import Iterable
from typing import NamedTuple

from reviewer.model.hit import Hit
from reviewer.model.results import Severity


class Subject(NamedTuple):
    """What a hit is about. Fingerprints are made from `name`."""

    name: str
    shown: str


class Rule(NamedTuple):
    """One kind of hit."""

    check: str
    title: str
    question: str = ""
    in_base: bool = False

    def hit(self, path: str, line: int, severity: Severity, subject: Subject, evidence: str) -> Hit:
        """Report a place. `evidence` is a sentence without its subject."""
        return Hit(
            check=self.check,
            severity=severity,
            path=path,
            line=line,
            in_base=self.in_base,
            title=self.title,
            message=f"{subject.shown} {evidence}.",
            question=self.question,
            subject=subject.shown,
            key=(self.check,),
            member_key=f"{subject.name} {evidence}",
        )


def in_order(hits: Iterable[Hit]) -> list[Hit]:
    """Sort hits by place, and drop repeats."""
    return sorted(dict.fromkeys(hits), key=lambda hit: (hit.path, hit.line))
