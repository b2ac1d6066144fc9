"""The fast path: cut a file at its definitions and methods, and parse each distinct piece once.

The cut is a guess from the text. What makes it safe is that every piece must parse alone, so a cut
inside a string or a bracket fails, and the caller reads the file whole.
"""

import ast
import re
from collections.abc import Callable, Iterator
from functools import cache

from reviewer.languages.python.walker import walk
from reviewer.model.outline import Outline, digest
from reviewer.reading.pieces import Piece, piece_of

Parser = Callable[[str], ast.Module]

_INDENT = re.compile(r"\n( +)[^\s#]")
_AFTER_CLASS = re.compile(r"\n(?=[A-Za-z_])")
_CLASS_LINE = re.compile(r"^class ", re.MULTILINE)


class BadCut(Exception):
    """The pieces parse, but not as the cut expected."""


def read_in_pieces(text: str, parse: Parser) -> Outline:
    outline: Outline = []
    offset = 0
    for chunk in _split(text, ""):
        (head, *methods), indent, tail = _split_class(chunk)
        first = _piece(head, parse, starts_file=not outline and offset == 0)
        outline += [(part, offset) for part, _ in first.outline]
        offset += head.count("\n")
        if not methods:
            continue
        if first.open_class is None or first.open_class[1] != len(indent):
            raise BadCut
        footer = outline.pop()
        for method in methods:
            piece = _piece(method, parse, class_name=first.open_class[0])
            outline += [(part, offset - 1) for part, _ in piece.outline]
            offset += method.count("\n")
        outline.append(footer)
        if tail:
            piece = _piece(tail, parse)
            outline += [(part, offset) for part, _ in piece.outline]
            offset += tail.count("\n")
    return outline


@cache
def _definition_start(indent: str) -> re.Pattern[str]:
    return re.compile(rf"\n{indent}(?:def |async def |class |@)")


def _outside_strings(pattern: re.Pattern[str], text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Tests and docstrings quote code. One cut inside such a string would cost a parse of the whole file."""
    quotes = 0
    for match in pattern.finditer(text, start):
        quotes, start = quotes + text.count('"""', start, match.start()), match.start()
        if quotes % 2 == 0:
            yield match


def _split(text: str, indent: str) -> list[str]:
    """Cut before each definition at this indentation, or before its first decorator."""
    starts = [0]
    decorated = text.startswith(indent + "@")
    for match in _outside_strings(_definition_start(indent), text):
        if not decorated:
            starts.append(match.start() + 1)
        decorated = match[0][-1] == "@"
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def _split_class(chunk: str) -> tuple[list[str], str, str]:
    """A class's pieces, their indentation, and the statements after it. Anything else stays whole."""
    class_line = chunk.startswith(("class ", "@")) and _CLASS_LINE.search(chunk)
    if class_line:
        after = next(_outside_strings(_AFTER_CLASS, chunk, class_line.end()), None)
        end = after.end() if after else len(chunk)
        if body := _INDENT.search(chunk, class_line.end(), end):
            pieces = _split(chunk[:end], body[1])
            # The header keeps the first method, so that it has a body.
            if len(pieces) > 2:
                return [pieces[0] + pieces[1], *pieces[2:]], body[1], chunk[end:]
    return [chunk], "", ""


def _piece(text: str, parse: Parser, *, class_name: str = "", starts_file: bool = False) -> Piece:
    key = digest(["python", class_name, str(starts_file), text])
    return piece_of(key, lambda: _parse_piece(text, parse, class_name, starts_file))


def _parse_piece(text: str, parse: Parser, class_name: str, starts_file: bool) -> Piece:
    module = parse(f"class {class_name}:\n{text}" if class_name else text)
    outline = [(part, 0) for part in walk(module, starts_file=starts_file)]
    if class_name:
        if len(module.body) != 1:
            raise BadCut
        return Piece(outline[1:-1])
    last = module.body[-1] if module.body else None
    open_class = None
    # A docstring's line can pass for the first method, and a class with only a docstring closes no block.
    if isinstance(last, ast.ClassDef) and not all(isinstance(node, ast.Expr) for node in last.body):
        open_class = (last.name, last.body[0].col_offset)
    return Piece(outline, open_class)
