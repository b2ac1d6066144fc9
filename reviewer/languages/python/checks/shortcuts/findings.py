"""What the checks for shortcuts share."""

import ast
import re
from collections.abc import Iterable, Sequence

from reviewer.languages.python.edits import Edit
from reviewer.model.outline import MODULE
from reviewer.prose import code


def last_name(node: ast.AST | None) -> str:
    """`c` for `a.b.c`, `a.b.c()` and `a.b.c[0]`."""
    while isinstance(node, (ast.Call, ast.Await, ast.Subscript)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def nodes_under(roots: Iterable[ast.AST]) -> list[ast.AST]:
    return [node for root in roots for node in ast.walk(root)]


def first_line(node: ast.AST) -> str:
    return code(ast.unparse(node).partition("\n")[0], 90)


def place_of(edit: Edit) -> str:
    return "the module's top level" if edit.name == MODULE else code(edit.name)


def and_more(group: Sequence[object]) -> str:
    return f" This file has {len(group) - 1:,} more." if len(group) > 1 else ""
