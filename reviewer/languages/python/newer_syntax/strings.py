"""libcst strings, f-strings and t-strings as `ast` expressions."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import libcst as cst

from reviewer.languages.python.newer_syntax.nodes import newest
from reviewer.languages.python.newer_syntax.source import Source

Field = cst.FormattedStringExpression | cst.TemplatedStringExpression
Interpolated = cst.FormattedString | cst.TemplatedString

_MAX_FIELD_DEPTH = 3
_DOUBLED_BRACE = re.compile(r"\{\{|\}\}")
_ESCAPE = re.compile(r"\{\{|\}\}|\\(?:N\{[^}]*\}|[0-7]{1,3}|[xuU][0-9a-fA-F]*|[^{}])")
_STRING_OR_COMMENT = re.compile(r"""(('''|\"\"\"|'|")(?:\\.|[^\\])*?\2)|#[^\n]*""", re.DOTALL)


def literal(text: str, node: cst.CSTNode, source: Source) -> Any:
    try:
        return ast.literal_eval(text)
    except SyntaxError as error:
        raise source.invalid(node, error.msg) from None


class StringReader:
    """Reads one run of adjacent string literals."""

    def __init__(self, source: Source, convert: Callable[[cst.BaseExpression], ast.expr]) -> None:
        self._source = source
        self._convert = convert
        self._fields: list[Field] = []

    def read(self, node: cst.BaseString) -> ast.expr:
        literals = list(_adjacent(node))
        plain = [self._plain(item) for item in literals if isinstance(item, cst.SimpleString)]
        templates = sum(isinstance(item, cst.TemplatedString) for item in literals)
        if sum(isinstance(item.value, bytes) for item in plain) not in (0, len(literals)):
            raise self._source.invalid(node, "cannot mix bytes and nonbytes literals")
        if templates not in (0, len(literals)):
            raise self._source.invalid(node, "cannot mix t-string literals with string or bytes literals")
        if len(plain) == len(literals):
            return _joined(plain)

        pieces: list[ast.expr] = []
        for item in literals:
            if isinstance(item, Interpolated):
                pieces += self._pieces(item.parts, raw="r" in item.start.lower(), template=bool(templates))
            else:
                pieces.append(plain.pop(0))
        self._respell_as_call(node)
        values = _merged(pieces)
        string: ast.expr = newest("TemplateStr", values=values) if templates else ast.JoinedStr(values)
        return string

    def _plain(self, node: cst.SimpleString) -> ast.Constant:
        kind = "u" if node.value.startswith("u") else None
        return self._source.place(ast.Constant(literal(node.value, node, self._source), kind), node)

    def _pieces(
        self, parts: Sequence[cst.CSTNode], *, raw: bool, template: bool, depth: int = 1
    ) -> Iterator[ast.expr]:
        for part in parts:
            if isinstance(part, cst.FormattedStringText | cst.TemplatedStringText):
                yield self._source.place(ast.Constant(self._unescaped(part, raw=raw)), part)
            elif isinstance(part, Field):
                if depth > _MAX_FIELD_DEPTH:
                    raise self._source.invalid(part, "f-string: expressions nested too deeply")
                yield from self._field(part, raw=raw, template=template, depth=depth)

    def _unescaped(self, part: cst.FormattedStringText | cst.TemplatedStringText, *, raw: bool) -> str:
        def meaning(escape: re.Match[str]) -> str:
            text = escape[0]
            return str(literal(f'"{text}"', part, self._source)) if text[0] == "\\" else text[0]

        return (_DOUBLED_BRACE if raw else _ESCAPE).sub(meaning, part.value)

    def _field(self, node: Field, *, raw: bool, template: bool, depth: int) -> Iterator[ast.expr]:
        self._fields.append(node)
        if node.conversion not in (None, "s", "r", "a"):
            raise self._source.invalid(node, "invalid conversion character: expected 's', 'r', or 'a'")
        conversion = ord(node.conversion) if node.conversion else -1
        if node.equal:
            yield self._source.place(ast.Constant(self._text_up_to(node.equal.whitespace_after, node)), node)
            if node.conversion is None and node.format_spec is None:
                conversion = ord("r")

        value, spec = self._convert(node.expression), None
        if node.format_spec is not None:
            pieces = list(self._pieces(node.format_spec, raw=raw, template=False, depth=depth + 1))
            spec = self._source.place(ast.JoinedStr(_merged(pieces)), node)
        if template:
            text = self._text_up_to(_space_after_expression(node), node).rstrip()
            field = newest("Interpolation", value=value, str=text, conversion=conversion, format_spec=spec)
        else:
            field = ast.FormattedValue(value, conversion, spec)
        yield self._source.place(field, node)

    def _text_up_to(self, last: cst.CSTNode, field: Field) -> str:
        text = self._source.text[
            self._source.start(field.whitespace_before_expression) : self._source.end(last)
        ]
        return _STRING_OR_COMMENT.sub(lambda found: found[1] or "", text)

    def _respell_as_call(self, node: cst.BaseString) -> None:
        """`f"a{x}b{y}"` becomes `_((x),(y))`, which leaves the expressions for `ast` to judge."""
        source, start, older = self._source, self._source.start(node), " _(("
        if not source.text[start - 1 : start].isalnum():  # a space may not start a statement
            older = older.lstrip()
        for field in self._fields:
            source.respell(start, source.end(field.whitespace_before_expression), older)
            start, older = source.start(_space_after_expression(field)), "),("
        source.respell(start, source.end(node), "))" if self._fields else older + "))")


def _space_after_expression(field: Field) -> cst.CSTNode:
    return field.equal.whitespace_before if field.equal else field.whitespace_after_expression


def _adjacent(node: cst.BaseString) -> Iterator[cst.BaseString]:
    while isinstance(node, cst.ConcatenatedString):
        yield node.left
        node = node.right
    yield node


def _joined(constants: Sequence[ast.Constant]) -> ast.Constant:
    first, last = constants[0], constants[-1]
    values: list[Any] = [constant.value for constant in constants]
    first.value = values[0][:0].join(values)
    first.end_lineno, first.end_col_offset = last.end_lineno, last.end_col_offset
    return first


def _merged(pieces: Sequence[ast.expr]) -> list[ast.expr]:
    """Join neighbouring text, and drop what is empty."""
    merged: list[ast.expr] = []
    for piece in pieces:
        if merged and isinstance(previous := merged[-1], ast.Constant) and isinstance(piece, ast.Constant):
            merged[-1] = _joined([previous, piece])
        else:
            merged.append(piece)
    return [piece for piece in merged if not isinstance(piece, ast.Constant) or piece.value]
