"""One way in which a change made tests, lint, types or coverage weaker."""

from typing import NamedTuple

from reviewer.model.results import Incomplete, Severity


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
