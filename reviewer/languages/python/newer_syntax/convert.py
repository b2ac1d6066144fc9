"""Source to `ast.Module` by way of libcst. This can crash the process: call it through `client`."""

import ast
import re

import libcst as cst

from reviewer.languages.python.newer_syntax.blocks import statements
from reviewer.languages.python.newer_syntax.source import Source
from reviewer.languages.python.parse import parse_native
from reviewer.model.unmeasurable import DOES_NOT_PARSE, TOO_DEEP, Unmeasurable

_BRACKETED_TARGET = re.compile(r"(?:^|[;:])\s*(\(\s*([\w.]+)\s*\))\s*:")
_JARGON = re.compile(r"^parser error: | at byte range \d+\.\.\d+$")


def convert(text: str, refusal: Unmeasurable | None = None) -> ast.Module:
    source = _read(text, refusal)
    body = statements(source.module.body, source)
    parse_native(source.respelled())
    return ast.Module(body, type_ignores=[])


def _read(text: str, refusal: Unmeasurable | None) -> Source:
    """libcst refuses the valid `(x): int`, so each one that it meets loses its brackets."""
    lines = re.split(r"\r\n?|\n", text)
    bracketed_targets: set[tuple[int, int]] = set()
    while True:
        try:
            return Source(cst.parse_module("\n".join(lines)), bracketed_targets)
        except cst.ParserSyntaxError as error:
            line = lines[error.raw_line - 1] if "parenthesized annotated target" in error.message else ""
            target = _BRACKETED_TARGET.search(line)
            if target is None:
                raise _complaint(error, refusal) from None
            start, end = target.span(1)
            lines[error.raw_line - 1] = line[:start] + target[2].ljust(end - start) + line[end:]
            bracketed_targets.add((error.raw_line, start))


def _complaint(error: cst.ParserSyntaxError, refusal: Unmeasurable | None) -> Unmeasurable:
    """Python's own words, unless it stopped early at syntax that is merely new."""
    if "shorter concatenated string" in error.message:
        return Unmeasurable(TOO_DEEP, "too many adjacent strings for libcst", error.raw_line)
    if refusal and (refusal.line == error.raw_line or refusal.detail.endswith("was never closed")):
        return refusal
    return Unmeasurable(DOES_NOT_PARSE, _JARGON.sub("", error.message), error.raw_line)
