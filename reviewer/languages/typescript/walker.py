"""TypeScript's and JavaScript's coding units: the one walk over a tree-sitter tree."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.trees import text_of
from reviewer.languages.typescript.literals import jsx_content, number_value, string_value
from reviewer.model.outline import END_BLOCK

_PUNCTUATION = {*"()[]{},;:.=`", "=>", "${", "</", "/>"}
_OPERATIONS = {"binary_expression", "unary_expression", "augmented_assignment_expression"}
_IGNORED = {"comment", "html_comment", "hash_bang_line", "empty_statement", "jsx_closing_element"}
# As if their children stood in their place.
_TRANSPARENT = {
    *("parenthesized_expression", "parenthesized_type", "expression_statement", "formal_parameters"),
    *("extends_clause", "jsx_opening_element"),
}
# The same, where they hold one thing: `(x) =>` is `x =>`, and a union may start with its bar.
_TRANSPARENT_IF_ALONE = {"required_parameter", "union_type", "intersection_type"}
# No unit, but part of the tree's shape.
_FREE = {
    *("arguments", "required_parameter", "variable_declarator", "type_annotation", "type_arguments"),
    *(
        "type_parameters",
        "type_parameter",
        "else_clause",
        "import_clause",
        "named_imports",
        "import_specifier",
    ),
    *("export_clause", "export_specifier", "template_substitution", "jsx_expression", "class_heritage"),
    *("literal_type", "pair", "pair_pattern", "finally_clause", "switch_body", "member_expression"),
}
_BLOCKS = {"statement_block", "class_body"}
# Their bodies are blocks, with braces or without.
_BODY_FIELDS = {"consequence", "body"}
_CONTROLS = {"if_statement", "for_statement", "for_in_statement", "while_statement", "do_statement"}
_NAMES = {
    *("identifier", "property_identifier", "private_property_identifier", "type_identifier"),
    *("shorthand_property_identifier", "shorthand_property_identifier_pattern", "statement_identifier"),
    *("predefined_type", "this", "super", "undefined"),
}
_KEYED = {
    *("pair", "pair_pattern", "property_signature", "method_signature", "method_definition"),
    *("field_definition", "public_field_definition", "enum_assignment", "enum_body"),
}
_BRANCHES = {
    *("function_declaration", "generator_function_declaration", "function_expression", "generator_function"),
    *("arrow_function", "method_definition", "ternary_expression", "catch_clause", "switch_case", *_CONTROLS),
    *("binary_expression:&&", "binary_expression:||", "binary_expression:??"),
}
_SAME_KIND = {"public_field_definition": "field_definition"}


class _Mark(NamedTuple):
    """Something for the tree's shape alone."""

    text: str


_CLOSE, _HOLE = _Mark(")"), _Mark("hole")
_Pending = Node | str | _Mark


class Walked(NamedTuple):
    units: list[str]
    tree: list[str]
    branches: int


def walk(roots: Sequence[Node], skipping: Node | None = None) -> Walked:
    units: list[str] = []
    tree: list[str] = []
    branches = 0
    # A stack, since valid code nests deeper than Python recurses.
    stack: list[_Pending] = list(reversed(roots))
    while stack:
        node = stack.pop()
        if isinstance(node, _Mark):
            tree.append(node.text)
            continue
        unit = node if isinstance(node, str) else _leaf(node)
        if unit:
            units.append(unit)
            tree.append(unit)
        elif not isinstance(node, str) and node.type not in _IGNORED and node != skipping:
            kind, children = _open(node)
            if kind:
                tree.append(kind)
                stack.append(_CLOSE)
                if kind not in _FREE and kind not in _BLOCKS:
                    units.append(kind)
                    branches += kind in _BRANCHES or node.type in _BRANCHES
            stack += reversed(children)
    return Walked(units, tree, branches)


def _leaf(node: Node) -> str | None:
    kind = node.type
    if kind in _NAMES:
        return "Name " + text_of(node)
    if kind == "string":
        return "Constant " + ascii(string_value(node))
    if kind == "number":
        return "Constant " + number_value(node)
    if kind in ("true", "false", "null", "regex", "string_fragment", "escape_sequence"):
        return "Constant " + text_of(node)
    return None


def _open(node: Node) -> tuple[str | None, list[_Pending]]:
    """A node's kind, with its keywords and operators, and what stands inside it. None: it leaves no trace."""
    kind = node.type
    if kind == "jsx_element":
        return kind, list(jsx_content(node))
    children: list[_Pending] = []
    words = ""
    previous = ""
    for index, child in enumerate(node.children):
        token = child.type
        if token in _IGNORED:
            continue
        if not child.is_named:
            if token == "," and previous in ("[", ","):
                children.append(_HOLE)
            elif (
                token not in _PUNCTUATION
                and kind != "class_heritage"
                and (token not in "<>" or kind in _OPERATIONS)
            ):
                # `x++` is not `++x`.
                words += f":{token}" if children else f".{token}"
        elif token == "string" and kind in _KEYED and previous not in (":", "="):
            children.append("Name " + string_value(child))
        elif kind in _CONTROLS or kind == "else_clause":
            children += _controlled(
                child, "body" if kind == "else_clause" else node.field_name_for_child(index)
            )
        elif not (kind == "new_expression" and token == "arguments" and not child.named_child_count):
            children.append(child)
        previous = token
    if kind in _TRANSPARENT or (
        kind in _TRANSPARENT_IF_ALONE and len(children) == 1 and words in ("", ".|", ".&")
    ):
        return None, children
    if kind in _BLOCKS and children:
        children.append(END_BLOCK)
    if kind == "member_expression" and _ends_optional_chain(node):
        children.append(_Mark("brackets"))
    return _SAME_KIND.get(kind, kind) + words.replace(" ", "_"), children


def _controlled(child: Node, field: str | None) -> list[_Pending]:
    if field not in _BODY_FIELDS:
        # `for (a;;)` is not `for (;a;)`.
        return [_Mark(field or ""), child]
    if child.type == "statement_block":
        return [child]
    return [_Mark("statement_block"), child, END_BLOCK, _CLOSE]


def _ends_optional_chain(member: Node) -> bool:
    """`(a?.b).c` throws where `a?.b.c` does not."""
    owner = member.child(0)
    if owner is None or owner.type != "parenthesized_expression":
        return False
    return any(child.type == "optional_chain" for inner in owner.named_children for child in inner.children)
