"""Where a file uses certain names, and what each use stands for."""

import ast
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from reviewer.languages.python.checks.breakage.resolver import dotted
from reviewer.languages.python.edits import Function

_EXPECTS_FAILURE = re.compile(r"[rR]aises|ImportError|ModuleNotFoundError|AttributeError|TypeError|hasattr")
# A local name's import, the dotted name of its class, or None for anything else.
_Locals = dict[str, ast.stmt | list[str] | None]


class Reference(NamedTuple):
    line: int
    parts: list[str]
    via: ast.stmt | None
    on_instance: bool
    call: ast.Call | None


def references(tree: ast.Module, text: str, names: Collection[str]) -> Iterator[Reference]:
    lines = [number for number, line in enumerate(text.split("\n"), 1) if any(name in line for name in names)]
    return _within(tree, names, lines, {}, "")


def _within(
    node: ast.AST, names: Collection[str], lines: list[int], local: _Locals, owner: str
) -> Iterator[Reference]:
    if isinstance(node, ast.stmt):
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        if bisect_left(lines, first) == bisect_right(lines, node.end_lineno or first):
            return
    if _is_guarded(node):
        return
    if isinstance(node, ast.ClassDef):
        attributes = _locals(node, _outside_values(node))
        owner, local = node.name, local | {n: t for n, t in attributes.items() if n.startswith("self.")}
    elif isinstance(node, (Function, ast.Lambda)):
        local = local | {
            name: type_ for name, type_ in _locals(node, ast.walk(node)).items() if "." not in name
        }
        local |= {"self": [owner]} if owner else {}
    elif isinstance(node, ast.ImportFrom):
        used = (alias for alias in node.names if alias.name in names)
        yield from (
            Reference(alias.lineno, [alias.asname or alias.name], node, False, None) for alias in used
        )
    call = node if isinstance(node, ast.Call) else None
    target = call.func if call else node
    is_use = call or (isinstance(target, ast.Attribute) and isinstance(target.ctx, ast.Load))
    if is_use and isinstance(target, ast.expr) and (parts := dotted(target)) and parts[-1] in names:
        type_ = local.get(".".join(parts[:-1]))
        parts = [*type_, parts[-1]] if isinstance(type_, list) else parts
        via = local.get(parts[0])
        if parts[0] not in local or isinstance(via, ast.stmt):
            imported = via if isinstance(via, ast.stmt) else None
            yield Reference(target.lineno, parts, imported, isinstance(type_, list), call)
    for child in ast.iter_child_nodes(node):
        yield from _within(child, names, lines, local, owner)


def _is_guarded(node: ast.AST) -> bool:
    guards: list[ast.expr] = []
    if isinstance(node, ast.Try):
        guards = [handler.type for handler in node.handlers if handler.type]
    elif isinstance(node, ast.With):
        guards = [item.context_expr for item in node.items]
    elif isinstance(node, ast.If):
        guards = [node.test]
    return any(_EXPECTS_FAILURE.search(ast.unparse(guard)) for guard in guards)


def _outside_values(node: ast.AST) -> Iterator[ast.AST]:
    """Statements and what they assign to: a fraction of a large class."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr) or isinstance(getattr(child, "ctx", None), ast.Store):
                pending.append(child)


def _locals(scope: ast.AST, nodes: Iterator[ast.AST]) -> _Locals:
    found: _Locals = {}
    values: dict[ast.AST, list[str]] = {}

    def bind(name: str, meaning: ast.stmt | list[str] | None) -> None:
        found[name] = meaning if found.get(name, meaning) == meaning else None

    for node in nodes:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            values[node.targets[0]] = dotted(node.value.func)
        elif isinstance(node, ast.AnnAssign):
            values[node.target] = dotted(node.annotation)
        elif isinstance(node, ast.arg):
            bind(node.arg, dotted(node.annotation) or None)
        elif isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Store) and dotted(node):
            bind(".".join(dotted(node)), values.get(node) or None)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                bind(alias.asname or alias.name.partition(".")[0], node)
        elif isinstance(node, (Function, ast.ClassDef)) and node is not scope:
            bind(node.name, None)
    return found
