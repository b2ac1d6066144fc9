"""The statements of a TypeScript or JavaScript file that tests are expected to run."""

from tree_sitter import Node

from reviewer.languages.trees import line_of, nodes_in
from reviewer.languages.typescript.nodes import root_of
from reviewer.reading.version import Version

_STATEMENTS = {
    *("expression_statement", "lexical_declaration", "variable_declaration", "return_statement"),
    *("if_statement", "switch_statement", "try_statement", "throw_statement"),
    *("for_statement", "for_in_statement", "while_statement", "do_statement"),
    *("break_statement", "continue_statement"),
}
_FUNCTIONS = ("arrow_function", "function_expression", "class")


def statement_lines(version: Version) -> set[int]:
    """Return the lines on which they start. Coverage may report braces, comments and types too."""
    nodes = nodes_in(version.once(root_of))
    return {line_of(node) for node in nodes if node.type in _STATEMENTS and not _only_defines(node)}


def _only_defines(statement: Node) -> bool:
    values = [child.child_by_field_name("value") for child in statement.named_children]
    return statement.type.endswith("declaration") and all(
        not value or value.type in _FUNCTIONS for value in values
    )
