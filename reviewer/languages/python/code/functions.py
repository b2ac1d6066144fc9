"""A Python function as a record: what it does, and what makes another one the same code."""

import ast
import re

from reviewer.languages.python.edits import Function as FunctionNode
from reviewer.languages.python.edits import Scope
from reviewer.languages.python.nodes import first_line, nodes_in, nodes_under, underlying_name
from reviewer.model.code_records import Body, Function, Step

_DECLARING_DECORATOR = re.compile(r"abstract|overload|hookspec|dispatch|group|callback")
_WORD = re.compile(r"\w+", re.ASCII)


def read_function(name: str, node: FunctionNode, parent: Scope | None, is_stub_file: bool) -> Function:
    bases = parent.bases if isinstance(parent, ast.ClassDef) else []
    is_in_protocol = "Protocol" in map(underlying_name, bases)
    is_declared = any(_DECLARING_DECORATOR.search(underlying_name(d)) for d in node.decorator_list)
    return Function(
        name=name,
        line=node.lineno,
        end_line=node.end_lineno or node.lineno,
        is_method=parent is not None,
        is_declaration=is_stub_file or is_in_protocol or is_declared,
        steps=tuple(_step(statement) for statement in node.body if not _does_nothing(statement)),
    )


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.Pass)


def _step(statement: ast.stmt) -> Step:
    match statement:
        case ast.Expr(value=value):
            return Step("call", underlying_name(value))
        case ast.Return(
            value=None | ast.Constant() | ast.List(elts=[]) | ast.Tuple(elts=[]) | ast.Dict(keys=[])
        ):
            return Step("constant", first_line(statement))
        case ast.Raise(exc=error) if underlying_name(error) == "NotImplementedError":
            return Step("unimplemented", first_line(statement))
        case ast.Raise():
            return Step("raise")
    return Step("other")


def read_body(name: str, function: FunctionNode) -> Body:
    has_docstring = ast.get_docstring(function, clean=False) is not None
    nodes = nodes_under(function.body[1:] if has_docstring else function.body)
    local_names = _local_names(function)
    numbers: dict[str, int] = {}
    shape: list[object] = []
    fixed_words: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in local_names:
            shape.append(numbers.setdefault(node.id, len(numbers)))
            continue
        values = _plain_values(node)
        shape.append((type(node), *values))
        for value in values:
            # What is written as an escape does not stand in the text.
            if isinstance(value, str) and value.isascii() and value.isprintable():
                fixed_words.update(_WORD.findall(value))
    return Body(
        name=name,
        line=function.lineno,
        end_line=function.end_lineno or function.lineno,
        is_special=function.name.startswith("__"),
        statement_count=sum(isinstance(node, ast.stmt) for node in nodes),
        shape=tuple(shape),
        fixed_words=frozenset(fixed_words),
    )


def _local_names(function: FunctionNode) -> set[str]:
    names = {function.name}
    for node in nodes_in(function):
        if isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def _plain_values(node: ast.AST) -> list[object]:
    """List a node's fields that are not nodes. A list is given by its length."""
    values: list[object] = []
    for _, value in ast.iter_fields(node):
        if isinstance(value, list):
            values.append(len(value))
        elif not isinstance(value, ast.AST):
            values.append(value)
    return values
