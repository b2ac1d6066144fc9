"""Which statements are definitions, and their names."""

from tree_sitter import Node

from reviewer.languages.trees import text_of
from reviewer.languages.typescript.literals import string_value

CLASSES = {"class_declaration", "abstract_class_declaration", "class"}
_FUNCTIONS = {"arrow_function", "function_expression", "generator_function"}
_DECLARATIONS = {
    *("function_declaration", "generator_function_declaration", "function_signature", "method_definition"),
    *("method_signature", "abstract_method_signature", "interface_declaration", "type_alias_declaration"),
    *("enum_declaration", *CLASSES),
}
# The field that holds the name, and the one that holds the value.
_BINDINGS = {
    "variable_declarator": ("name", "value"),
    "public_field_definition": ("name", "value"),
    "field_definition": ("property", "value"),
    "assignment_expression": ("left", "right"),
}
_WRAPPERS = {
    *("export_statement", "ambient_declaration", "lexical_declaration", "variable_declaration"),
    *("expression_statement", "parenthesized_expression"),
}
_PLAIN_TARGETS = {"identifier", "member_expression", "property_identifier", "private_property_identifier"}


def definition_in(statement: Node) -> tuple[str, Node] | None:
    """The name that a statement or a class member defines, and the function, class or type itself."""
    node = _unwrapped(statement)
    if node.type in _DECLARATIONS:
        return _name(node.child_by_field_name("name")), node
    if node.type in _BINDINGS:
        target, value = (node.child_by_field_name(field) for field in _BINDINGS[node.type])
        if target and value and target.type in _PLAIN_TARGETS and (defined := _function_or_class(value)):
            return _name(target), defined
    elif statement.type == "export_statement" and (defined := _function_or_class(node)):
        return _name(defined.child_by_field_name("name")), defined
    return None


def _unwrapped(node: Node) -> Node:
    while node.type in _WRAPPERS:
        inside = [child for child in node.named_children if child.type not in ("comment", "decorator")]
        if len(inside) != 1:
            break
        node = inside[0]
    return node


def _function_or_class(value: Node) -> Node | None:
    """Also through a wrapper such as `memo(() => …)`."""
    value = _unwrapped(value)
    while value.type == "call_expression":
        arguments = value.child_by_field_name("arguments")
        given = [child for child in arguments.named_children if child.type != "comment"] if arguments else []
        if not given:
            return None
        value = _unwrapped(given[0])
    return value if value.type in _FUNCTIONS or value.type in CLASSES else None


def _name(node: Node | None) -> str:
    if node is None:
        return "default"
    name = string_value(node) if node.type == "string" else "".join(text_of(node).split()).replace('"', "'")
    return name.removeprefix("module.").removeprefix("exports.").replace(".prototype.", ".")
