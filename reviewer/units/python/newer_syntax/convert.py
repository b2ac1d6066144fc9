"""Source to `ast.Module` by way of libcst. This can crash the process: call it through `client`."""

import ast

import libcst as cst

from reviewer.units.python.newer_syntax.blocks import statements
from reviewer.units.python.newer_syntax.source import Source
from reviewer.units.python.parse import parse_native
from reviewer.units.unmeasurable import DOES_NOT_PARSE, Unmeasurable


def convert(text: str, refusal: Unmeasurable | None = None) -> ast.Module:
    try:
        module = cst.parse_module(text)
    except cst.ParserSyntaxError as error:
        raise Unmeasurable(DOES_NOT_PARSE, error.message, error.raw_line) from None
    source = Source(module)
    body = statements(module.body, source)
    parse_native(source.respelled())
    return ast.Module(body, type_ignores=[])
