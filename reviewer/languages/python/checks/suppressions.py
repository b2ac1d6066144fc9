"""A new comment that turns a linter or a type checker off for a file. It is reported as `ci-loosened`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_BLANKET = (
    r"mypy: ?ignore-errors|(?:ruff|flake8): ?noqa[ \t]*$|pylint: ?(?:skip-file|disable=all)|pyre-ignore-all"
)
_PARTIAL = (
    r"(?:ruff|flake8): ?noqa:|mypy: ?(?:disable-error-code|allow-)"
    r"|pyright: ?(?:basic|report\w+ ?= ?(?:false|none))"
)
_SUPPRESSION = re.compile(
    rf"#(?<!.#) ?(?:(?P<blanket>{_BLANKET}|(?P<type_ignore>type: ?ignore[ \t]*$))|{_PARTIAL}).*", re.M
)
_LINE_OF_CODE = re.compile(r"^[^#\n]", re.M)


class _Suppression(NamedTuple):
    path: str
    line: int
    comment: str
    is_grave: bool


def check(reading: Reading) -> Iterator[Hit]:
    found: list[_Suppression] = []
    for file in reading.files:
        if file.family == "python" and file.role in ("implementation", "test"):
            found += _new_suppressions(file)
    other_files = len({suppression.path for suppression in found}) - 1
    for suppression in sorted(found):
        message = f"{code(suppression.comment, 90)} applies to the whole file."
        # Ticks are stored under this wording.
        key = f"{message} Other files that gain such a comment: {other_files:,}." if other_files else message
        yield Hit(
            check="ci-loosened",
            severity="medium" if suppression.is_grave else "low",
            path=suppression.path,
            line=suppression.line,
            title="Checks turned off for a file",
            message=message,
            group=WHOLE_CHANGE,
            key=(key,),
        )


def _new_suppressions(file: SourceFile) -> Iterator[_Suppression]:
    known = {match[0].strip() for match in _SUPPRESSION.finditer(file.old.text)}
    is_new_test = file.status == "added" and file.role == "test"
    for match in _SUPPRESSION.finditer(file.new.text):
        comment = match[0].strip()
        above = file.new.text[: match.start()]
        is_in_string = above.count('"""') % 2 == 1
        if comment in known or is_in_string:
            continue
        # `type: ignore` covers the file only above all code.
        if match["type_ignore"] and _LINE_OF_CODE.search(above):
            continue
        is_grave = match["blanket"] is not None and not is_new_test
        yield _Suppression(file.path, above.count("\n") + 1, comment, is_grave)
