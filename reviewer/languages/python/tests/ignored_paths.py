"""The paths that a `conftest.py` keeps from being collected."""

import ast
from collections.abc import Iterator, Sequence

from reviewer.languages.python.edits import side_of
from reviewer.languages.python.nodes import dotted
from reviewer.languages.python.tests.skips import when_skipped
from reviewer.languages.python.tests.syntax import string_in
from reviewer.reading.version import Version

_VARIABLES = ("collect_ignore", "collect_ignore_glob")


def ignored_by(conftest: Version) -> list[tuple[str, str]]:
    """List each entry with its variable. Those that depend on the platform or a version are left out."""
    if "collect_ignore" not in conftest.text:
        return []
    return list(_in_block(conftest.once(side_of).pruned.body))


def _in_block(block: Sequence[ast.stmt]) -> Iterator[tuple[str, str]]:
    for statement in block:
        if isinstance(statement, ast.If) and when_skipped(statement.test, skips_if=True):
            yield from _in_block(statement.body)
        for target, value in _stores(statement):
            if dotted(target) in _VARIABLES:
                yield from ((dotted(target), entry) for entry in _entries(value))


def _stores(statement: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield what a statement assigns or adds to, with the value."""
    match statement:
        case ast.Assign(targets=[target], value=value) | ast.AugAssign(target=target, value=value):
            yield target, value
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield target, value
        case ast.Expr(ast.Call(func=ast.Attribute(value=target, attr="append" | "extend"), args=[value])):
            yield target, value


def _entries(value: ast.expr) -> Iterator[str]:
    match value:
        case ast.List(elts=elements) | ast.Tuple(elts=elements):
            for element in elements:
                yield from _entries(element)
        case ast.BinOp(left=left, op=ast.Add(), right=ast.List() as right):
            yield from _entries(left)
            yield from _entries(right)
        case _:
            path = string_in(value)
            if path:
                yield path
