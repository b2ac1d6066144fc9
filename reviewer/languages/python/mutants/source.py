"""A file's text, cut and edited at the places of its syntax tree."""

import ast
import io
import re
import tokenize
from functools import cached_property

from reviewer.languages.python.nodes import blocks_of
from reviewer.languages.python.parse import parse
from reviewer.languages.python.reader import decode
from reviewer.model.mutant import Span
from reviewer.reading.version import Version

Placed = ast.stmt | ast.expr | ast.keyword
Function = ast.FunctionDef | ast.AsyncFunctionDef
_COMMENT = re.compile(r"(^|\s)#[ :][^\n]*")
# Formatters add and remove all of these.
_LAYOUT = re.compile(r"""[\s,()'"\\]+""")
_CAST = re.compile(r"""\b(\w+\.)?cast\(\s*("[^"]*"|[\w. |]+(\[[^()]*?\])?)\s*,""")


def span_of(node: Placed) -> Span:
    return Span(node.lineno, node.col_offset, node.end_lineno or node.lineno, node.end_col_offset or 0)


def on_one_line(text: str) -> str:
    if "\n" not in text:
        return text
    text = re.sub(r"\s*\\?\n\s*", " ", _COMMENT.sub("", text))
    text = re.sub(r"(?<=[(\[{]) ", "", text)
    return re.sub(r",? (?=[)\]}])", "", text).strip()


class Source:
    """Raises only `Unmeasurable`."""

    def __init__(self, version: Version) -> None:
        self.path = version.path
        self._data = version.blob.data if version.blob else b""
        self._text = decode(self._data)
        self._lines = [line.encode() + b"\n" for line in self._text.split("\n")]

    @cached_property
    def tree(self) -> ast.Module:
        return parse(self._text)

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """At any depth. Most of a tree is expressions, so this is much quicker than `ast.walk`."""
        statements = list(self.tree.body)
        for statement in statements:
            for block in blocks_of(statement):
                statements += block
        return statements

    @cached_property
    def functions(self) -> list[Function]:
        return [node for node in self.statements if isinstance(node, Function)]

    def text_of(self, node: Placed) -> str:
        return self.between(*span_of(node))

    def between(self, line: int, column: int, end_line: int, end_column: int) -> str:
        lines = self._lines[line - 1 : end_line]
        lines[-1] = lines[-1][:end_column]
        return b"".join(lines)[column:].decode(errors="replace")

    def times_written(self, code: str) -> int:
        """Count a piece of code, however it is laid out or typed."""
        return self._without_layout.count(_essence(code))

    def edited(self, span: Span, replacement: str | None) -> bytes:
        before = self.between(1, 0, span.line, span.column)
        after = self.between(span.end_line, span.end_column, len(self._lines), -1)
        middle = "pass" if replacement is None else f"({replacement})"
        encoding, _ = tokenize.detect_encoding(io.BytesIO(self._data).readline)
        return (before + middle + after).encode(encoding)

    @cached_property
    def _without_layout(self) -> str:
        return _essence(self._text)


def _essence(code: str) -> str:
    for noise in (_COMMENT, _CAST, _LAYOUT):
        code = noise.sub("", code)
    return code
