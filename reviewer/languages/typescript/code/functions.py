"""A TypeScript function as a record: what it does, and what makes another one the same code."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reviewer.languages.trees import (
    line_of,
    lines_of,
    nodes_in,
    parts,
    shape_of,
    text_of,
)
from reviewer.languages.typescript.definitions import definition_in
from reviewer.languages.typescript.nodes import FUNCTIONS, last_name, owner_of, shown, statements
from reviewer.languages.typescript.walker import walk
from reviewer.model.code_records import Body, Function, Step

# The language has no error class for it, so the message says it.
_UNIMPLEMENTED = re.compile(r"(?i)\b(todo|fixme|not (yet )?implemented|unimplemented|stub|coming soon)\b")
_CONSTANTS = {"null", "undefined", "true", "false", "number", "string"}
_BINDINGS = {"variable_declarator", "required_parameter", "optional_parameter"}
_WORD = re.compile(r"\w+", re.ASCII)


def read_functions(root: Node) -> Iterator[Function]:
    """Yield the named functions under a node, nested ones too. A callback has no name."""
    for node in nodes_in(root):
        if node.type in FUNCTIONS and _is_named(node):
            yield Function(
                name=owner_of(node.children[-1]),
                line=line_of(node),
                end_line=lines_of(node)[-1],
                is_method=node.type == "method_definition",
                steps=tuple(_step(step) for step in statements(node) if step.type != "empty_statement"),
            )


def _is_named(function: Node) -> bool:
    holder = function.parent or function
    return bool(definition_in(function) or definition_in(holder))


def _step(statement: Node) -> Step:
    if statement.type == "throw_statement":
        if _UNIMPLEMENTED.search(text_of(statement)):
            return Step("unimplemented", shown(statement))
        return Step("raise")
    if statement.type in ("expression_statement", "call_expression"):
        return Step("call", last_name(statement))
    # An arrow function may return its value without the word.
    values = parts(statement) if statement.type == "return_statement" else [statement]
    if all(map(_is_constant, values)):
        return Step("constant", shown(statement))
    return Step("other")


def _is_constant(value: Node) -> bool:
    return value.type in _CONSTANTS or (value.type in ("array", "object") and not parts(value))


def is_statement(node: Node) -> bool:
    return node.type.endswith(("_statement", "_declaration"))


def read_body(name: str, function: Node) -> Body:
    body = function.children[-1]
    nodes = list(nodes_in(body))
    local_names = _local_names(function)
    written_words: set[str] = set()
    for node in nodes:
        if node.type.endswith(("identifier", "string_fragment")):
            written_words.update(_WORD.findall(text_of(node)))
    return Body(
        name=name,
        line=line_of(function),
        end_line=lines_of(function)[-1],
        is_special=name.rpartition(".")[2] == "constructor",
        statement_count=sum(map(is_statement, nodes)),
        shape=shape_of(walk([body]).tree, local_names),
        fixed_words=frozenset(written_words - local_names),
    )


def _local_names(function: Node) -> set[str]:
    bound: list[Node | None] = [*parts(function.child_by_field_name("parameters"))]
    for node in nodes_in(function):
        if node.type in _BINDINGS:
            bound.append(node.child_by_field_name("name") or node.child_by_field_name("pattern"))
    return {text_of(node) for node in bound if node and node.type == "identifier"}
