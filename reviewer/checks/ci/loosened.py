"""Tests, lint, types or coverage made optional or narrower."""

import re
from collections.abc import Iterator

from reviewer.checks.ci.commands import Loosening
from reviewer.checks.ci.settings import loosened_settings
from reviewer.checks.ci.steps import loosened_steps
from reviewer.matching import grouped
from reviewer.model.outline import fingerprint
from reviewer.model.results import SEVERITIES, Finding
from reviewer.prose import code
from reviewer.reading.reading import Reading

_BLANKET = (
    r"mypy: ?ignore-errors|(?:ruff|flake8): ?noqa[ \t]*$|pylint: ?(?:skip-file|disable=all)|pyre-ignore-all"
)
_PARTIAL = (
    r"(?:ruff|flake8): ?noqa:|mypy: ?(?:disable-error-code|allow-)"
    r"|pyright: ?(?:basic|report\w+ ?= ?(?:false|none))"
)
_SUPPRESSION = re.compile(
    rf"#(?<!.#) ?(?:(?P<blanket>{_BLANKET}|(?P<opening>type: ?ignore[ \t]*$))|{_PARTIAL}).*", re.M
)


def check(reading: Reading) -> Iterator[Finding]:
    found = [*loosened_steps(reading), *loosened_settings(reading), *_suppressions(reading)]
    for group in grouped(found, lambda loosening: (loosening.path, loosening.title)):
        group.sort(key=lambda loosening: SEVERITIES.index(loosening.severity))
        first, messages = group[0], list(dict.fromkeys(loosening.message for loosening in group))
        more = f" There are {len(messages):,} such changes in this file." if messages[2:] else ""
        yield Finding(
            check="ci-loosened",
            severity=first.severity,
            path=first.path,
            line=first.line,
            in_base=first.in_base,
            title=first.title,
            message=" ".join(messages[:2]) + more,
            question="What would fail without this?",
            fingerprint=fingerprint(*messages),
        )


def _suppressions(reading: Reading) -> Iterator[Loosening]:
    found = []
    for file in reading.files:
        if file.family != "python" or file.role not in ("implementation", "test"):
            continue
        known = {match[0].strip() for match in _SUPPRESSION.finditer(file.old.text)}
        for match in _SUPPRESSION.finditer(file.new.text):
            above = file.new.text[: match.start()]
            # `type: ignore` covers the file only above all code, and a comment in a string is none.
            is_inert = re.search(r"(?m)^[^#\n]", above) if match["opening"] else above.count('"""') % 2
            if match[0].strip() not in known and not is_inert:
                is_grave = match["blanket"] and (file.status != "added" or file.role == "implementation")
                found.append((not is_grave, file.path, above.count("\n") + 1, match[0].strip()))
    if found:
        is_minor, path, line, comment = min(found)
        others = len({entry[1] for entry in found}) - 1
        message = f"{code(comment, 90)} applies to the whole file."
        message += f" Other files that gain such a comment: {others:,}." if others else ""
        yield Loosening(path, line, "low" if is_minor else "medium", "Checks turned off for a file", message)
