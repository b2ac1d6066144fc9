"""Small questions about syntax trees."""

import ast
from collections.abc import Iterable
from functools import lru_cache

from reviewer.languages.python.edits import children_of
from reviewer.prose import code


def dotted(node: ast.AST) -> str:
    """Return `a.b` for `a.b` and `a.b()`. What is not a name leaves its part empty."""
    if isinstance(node, ast.Call):
        return dotted(node.func)
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST | None) -> str:
    """Return `c` for `a.b.c` and `a.b.c()`, and nothing for what is not a name or a call."""
    while isinstance(node, ast.Call):
        node = node.func
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def underlying_name(node: ast.AST | None) -> str:
    """Return `c` for `a.b.c[0]` and `await a.b.c()`, as well as wherever `last_name` does."""
    while isinstance(node, (ast.Call, ast.Await, ast.Subscript)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return last_name(node)


@lru_cache(maxsize=4096)
def nodes_in(node: ast.AST) -> tuple[ast.AST, ...]:
    """Return what `ast.walk` yields. It is cached, since several checks ask about each test."""
    nodes = [node]
    for parent in nodes:
        nodes += children_of(parent)
    return tuple(nodes)


def nodes_under(roots: Iterable[ast.AST]) -> list[ast.AST]:
    nodes: list[ast.AST] = []
    for root in roots:
        nodes += ast.walk(root)
    return nodes


def calls_in(node: ast.AST) -> list[ast.Call]:
    return [found for found in nodes_in(node) if isinstance(found, ast.Call)]


def names_in(node: ast.AST) -> set[str]:
    return {found.id for found in ast.walk(node) if isinstance(found, ast.Name)}


def argument(call: ast.Call, name: str, position: int | None = None) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    for keyword in call.keywords:
        if keyword.arg == name:
            return keyword.value
    return None


def blocks_of(node: ast.stmt) -> list[list[ast.stmt]]:
    """Return the blocks of a compound statement, in the order of the source."""
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    blocks = [getattr(node, "body", [])]
    blocks += [clause.body for clause in clauses]
    blocks += [getattr(node, "orelse", []), getattr(node, "finalbody", [])]
    return [block for block in blocks if block]


def header_of(node: ast.stmt) -> list[ast.expr]:
    """Return a statement's own expressions, without those of its blocks."""
    expressions = []
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.withitem):
            expressions.append(child.context_expr)
        elif isinstance(child, ast.expr):
            expressions.append(child)
    return expressions


def quoted(node: ast.AST) -> str:
    return code(ast.unparse(node), 120)


def first_line(node: ast.AST) -> str:
    return code(ast.unparse(node).partition("\n")[0], 90)
