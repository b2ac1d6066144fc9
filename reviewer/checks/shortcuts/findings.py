"""What the checks for shortcuts share."""

import ast
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from reviewer.checks.python_edits import Edit
from reviewer.prose import code
from reviewer.units.outline import MODULE

T = TypeVar("T")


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


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def unpaired(these: Iterable[T], those: Iterable[T], *keys: Callable[[T], Hashable]) -> list[T]:
    """What is left of `these` once each of `those` has cancelled one, by the earliest key that they share."""
    left, partners = list(these), list(those)
    for key in keys:
        waiting = {key(group[0]): group for group in grouped(partners, key)}
        left = [item for item in left if not (group := waiting.get(key(item))) or group.pop() is None]
        partners = [item for group in waiting.values() for item in group]
    return left


def and_more(group: Sequence[object]) -> str:
    return f" This file has {len(group) - 1:,} more." if len(group) > 1 else ""
