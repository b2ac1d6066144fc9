"""Python source as an outline."""

import ast
from functools import partial
from importlib.util import decode_source

from reviewer.languages.python.cut import BadCut, read_in_pieces
from reviewer.languages.python.parse import parse, parse_native
from reviewer.languages.python.tables import parse_in_slices
from reviewer.languages.python.walker import walk
from reviewer.model.outline import Outline
from reviewer.model.unmeasurable import DOES_NOT_PARSE, Unmeasurable


def decode(source: bytes) -> str:
    try:
        return decode_source(source)
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise Unmeasurable(DOES_NOT_PARSE, f"not in its declared encoding or UTF-8: {error}") from error


def read_whole(source: bytes, path: str) -> Outline:
    return _outline(parse(decode(source)))


def read(source: bytes, path: str) -> Outline:
    text = decode(source)
    # Cheapest first: libcst takes longer to start than most changes take to measure.
    for parse_at_once in (parse_native, parse):
        parser = partial(parse_in_slices, parse=parse_at_once)
        try:
            return read_in_pieces(text, parser)
        except (BadCut, Unmeasurable):
            pass
        try:
            return _outline(parser(text))
        except Unmeasurable as error:
            failure = error
    raise failure


def _outline(module: ast.Module) -> Outline:
    return [(part, 0) for part in walk(module)]
