"""One way in which a change made tests, lint, types or coverage weaker."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.matching import grouped
from reviewer.model.hit import Hit
from reviewer.model.results import SEVERITIES, Incomplete, Severity


class Loosening(NamedTuple):
    path: str
    line: int | None
    severity: Severity
    title: str
    message: str
    # The command or the option, in a code span.
    subject: str
    in_base: bool = False


def not_compared(path: str, why: str = "a file does not parse, before or after the change") -> Incomplete:
    return Incomplete(what="the check `ci-loosened`", why=why, paths=(path,))


def hits_of(loosenings: Iterable[Loosening]) -> Iterator[Hit]:
    for alike in grouped(loosenings, lambda loosening: (loosening.path, loosening.title)):
        alike.sort(key=lambda loosening: SEVERITIES.index(loosening.severity))
        messages = tuple(dict.fromkeys(loosening.message for loosening in alike))
        for loosening in alike:
            yield Hit(
                check="ci-loosened",
                severity=loosening.severity,
                path=loosening.path,
                line=loosening.line,
                in_base=loosening.in_base,
                title=loosening.title,
                message=loosening.message,
                subject=loosening.subject,
                group=loosening.path,
                key=messages,
            )
