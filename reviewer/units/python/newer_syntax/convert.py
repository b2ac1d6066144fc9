"""Source to `ast.Module` by way of libcst. This can crash the process: call it through `client`."""

import ast
import re

import libcst as cst

from reviewer.units.python.newer_syntax.blocks import statements
from reviewer.units.python.newer_syntax.source import Source
from reviewer.units.python.parse import parse_native
from reviewer.units.unmeasurable import DOES_NOT_PARSE, TOO_DEEP, Unmeasurable

_JARGON = re.compile(r"^parser error: | at byte range \d+\.\.\d+$")


def convert(text: str, refusal: Unmeasurable | None = None) -> ast.Module:
    try:
        module = cst.parse_module(text.replace("\r\n", "\n").replace("\r", "\n"))
    except cst.ParserSyntaxError as error:
        raise _complaint(error, refusal) from None
    source = Source(module)
    body = statements(module.body, source)
    parse_native(source.respelled())
    return ast.Module(body, type_ignores=[])


def _complaint(error: cst.ParserSyntaxError, refusal: Unmeasurable | None) -> Unmeasurable:
    """Python's own words, unless it stopped early at syntax that is merely new."""
    if "shorter concatenated string" in error.message:
        return Unmeasurable(TOO_DEEP, "too many adjacent strings for libcst", error.raw_line)
    if refusal and (refusal.line == error.raw_line or refusal.detail.endswith("was never closed")):
        return refusal
    return Unmeasurable(DOES_NOT_PARSE, _JARGON.sub("", error.message), error.raw_line)
