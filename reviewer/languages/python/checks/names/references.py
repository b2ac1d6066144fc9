"""Where a file uses certain names, and what each use stands for."""

import ast
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from reviewer.languages.python.checks.names.bindings import bound_name, name_parts, statements_and_targets
from reviewer.languages.python.edits import Function

_EXPECTS_FAILURE = re.compile(r"[rR]aises|ImportError|ModuleNotFoundError|AttributeError|TypeError|hasattr")
# What a local name is: its import, the dotted name of its class, or None for anything else.
_Meaning = ast.stmt | list[str] | None
_Locals = dict[str, _Meaning]


class Reference(NamedTuple):
    line: int
    parts: list[str]
    # The import that binds the first part, where the module's own bindings do not say.
    local_import: ast.stmt | None
    on_instance: bool = False
    call: ast.Call | None = None


def references(tree: ast.Module, text: str, names: Collection[str]) -> Iterator[Reference]:
    """Find the imports, calls and attribute reads that end in one of these names."""
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        if any(name in line for name in names):
            lines.append(number)

    def visit(node: ast.AST, local_names: _Locals, class_name: str) -> Iterator[Reference]:
        if isinstance(node, ast.stmt) and (not _spans_any(node, lines) or _expects_failure(node)):
            return
        if isinstance(node, ast.ClassDef):
            class_name = node.name
            local_names = local_names | _attributes_of(node)
        elif isinstance(node, (Function, ast.Lambda)):
            local_names = local_names | _variables_of(node, class_name)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                if alias.name in names:
                    yield Reference(alias.lineno, [bound_name(alias)], node)
        elif isinstance(node, ast.Call):
            yield from _use(node.func, node, names, local_names)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            yield from _use(node, None, names, local_names)
        for child in ast.iter_child_nodes(node):
            yield from visit(child, local_names, class_name)

    return visit(tree, {}, "")


def _use(
    target: ast.expr, call: ast.Call | None, names: Collection[str], local_names: _Locals
) -> Iterator[Reference]:
    parts = name_parts(target)
    if not parts or parts[-1] not in names:
        return
    owner_class = local_names.get(".".join(parts[:-1]))
    on_instance = isinstance(owner_class, list)
    if isinstance(owner_class, list):
        parts = [*owner_class, parts[-1]]
    meaning = local_names.get(parts[0])
    if isinstance(meaning, ast.stmt):
        yield Reference(target.lineno, parts, meaning, on_instance, call)
    elif parts[0] not in local_names:
        yield Reference(target.lineno, parts, None, on_instance, call)


def _spans_any(statement: ast.stmt, lines: list[int]) -> bool:
    decorators = getattr(statement, "decorator_list", [])
    first = min(node.lineno for node in [statement, *decorators])
    return bisect_left(lines, first) < bisect_right(lines, statement.end_lineno or first)


def _expects_failure(statement: ast.stmt) -> bool:
    guards: list[ast.expr] = []
    if isinstance(statement, ast.Try):
        guards = [handler.type for handler in statement.handlers if handler.type]
    elif isinstance(statement, ast.With):
        guards = [item.context_expr for item in statement.items]
    elif isinstance(statement, ast.If):
        guards = [statement.test]
    return any(_EXPECTS_FAILURE.search(ast.unparse(guard)) for guard in guards)


def _attributes_of(node: ast.ClassDef) -> _Locals:
    meanings = _meanings(node, statements_and_targets(node))
    return {name: meaning for name, meaning in meanings.items() if name.startswith("self.")}


def _variables_of(function: ast.AST, class_name: str) -> _Locals:
    meanings = _meanings(function, ast.walk(function))
    variables = {name: meaning for name, meaning in meanings.items() if "." not in name}
    if class_name:
        variables["self"] = [class_name]
    return variables


def _meanings(scope: ast.AST, nodes: Iterable[ast.AST]) -> _Locals:
    """Say what each name that these nodes bind is. One that is bound in two ways is unknown."""
    found: _Locals = {}
    class_of_target: dict[ast.AST, list[str]] = {}

    def bind(name: str, meaning: _Meaning) -> None:
        is_consistent = name not in found or found[name] == meaning
        found[name] = meaning if is_consistent else None

    for node in nodes:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            class_of_target[node.targets[0]] = name_parts(node.value.func)
        elif isinstance(node, ast.AnnAssign):
            class_of_target[node.target] = name_parts(node.annotation)
        elif isinstance(node, ast.arg):
            bind(node.arg, name_parts(node.annotation) or None)
        elif isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Store):
            if name_parts(node):
                bind(".".join(name_parts(node)), class_of_target.get(node) or None)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                bind(bound_name(alias), node)
        elif isinstance(node, (Function, ast.ClassDef)) and node is not scope:
            bind(node.name, None)
    return found
