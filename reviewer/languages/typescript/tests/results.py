"""Telling what a TypeScript or JavaScript test computed from what it found out about its environment."""

import re

from tree_sitter import Node

from reviewer.languages.trees import nodes_in, text_of

_ENVIRONMENT = re.compile(
    r"platform|process\.|\benv\b|version|which|import|require|avail|install|support|\bos\."
    r"|api_?key|credential|symlink|docker|network|connect",
    re.IGNORECASE,
)
_VARIABLES = ("identifier", "shorthand_property_identifier_pattern")


def variables_in(root: Node | None) -> set[str]:
    if root is None:
        return set()
    return {text_of(node) for node in nodes_in(root) if node.type in _VARIABLES}


def variables_declared_in(test: Node) -> set[str]:
    variables: set[str] = set()
    for declaration in _declarations(test):
        variables |= variables_in(declaration.child_by_field_name("name"))
    return variables


def results_read_by(condition: Node, test: Node) -> set[str]:
    """Return the variables in a condition that the test got from a call, or from another such variable."""
    if _ENVIRONMENT.search(text_of(condition)):
        return set()
    results: set[str] = set()
    for declaration in _declarations(test):
        value = declaration.child_by_field_name("value")
        if _is_computed(value) or variables_in(value) & results:
            results |= variables_in(declaration.child_by_field_name("name"))
    return results & variables_in(condition)


def _declarations(test: Node) -> list[Node]:
    return [node for node in nodes_in(test) if node.type == "variable_declarator"]


def _is_computed(value: Node | None) -> bool:
    if value is None:
        return False
    for node in nodes_in(value):
        if node.type == "call_expression":
            return not _ENVIRONMENT.search(text_of(node.child(0)))
    return False
