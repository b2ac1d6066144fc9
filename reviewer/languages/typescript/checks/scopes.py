"""The names that a file uses, and does not declare."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.trees import line_of, text_of
from reviewer.languages.typescript.nodes import FUNCTIONS, root_of
from reviewer.reading.version import Version

_NAMES = ("identifier", "type_identifier", "shorthand_property_identifier")
_PATTERNS = ("object_pattern", "array_pattern", "rest_pattern", "formal_parameters")
# Where a name is declared: the parent's type, and the fields that hold the name or its pattern.
_DECLARING_FIELDS = {
    "variable_declarator": ("name",),
    "required_parameter": ("pattern", "name"),
    "optional_parameter": ("pattern", "name"),
    "assignment_pattern": ("left",),
    "object_assignment_pattern": ("left",),
    "pair_pattern": ("value",),
    "arrow_function": ("parameter",),
    "catch_clause": ("parameter",),
    "for_in_statement": ("left",),
    "index_signature": ("name",),
    "mapped_type_clause": ("name",),
    "type_parameter": ("name",),
    "function_expression": ("name",),
    "generator_function": ("name",),
    "class": ("name",),
}
# These declare their name in the scope around them.
_DECLARATIONS = {
    *("function_declaration", "generator_function_declaration", "function_signature", "class_declaration"),
    *("abstract_class_declaration", "interface_declaration", "type_alias_declaration", "enum_declaration"),
    *("internal_module", "module"),
}
_JSX_TAGS = ("jsx_opening_element", "jsx_self_closing_element")


class Use(NamedTuple):
    name: str
    line: int
    is_type: bool


class Names(NamedTuple):
    undeclared: list[Use]
    # Declared in any scope.
    declared: set[str]


def names_of(version: Version) -> Names:
    """Ask with `version.once`. Only functions count as scopes, so a name that left its block is not seen."""
    root = version.once(root_of)
    declared: set[tuple[int, str]] = set()
    uses: list[tuple[Node, tuple[int, ...]]] = []
    pending: list[tuple[Node, tuple[int, ...]]] = [(root, (root.id,))]
    while pending:
        node, outer = pending.pop()
        scopes = (*outer, node.id) if node.type in FUNCTIONS else outer
        if node.type == "import_statement":
            declared.update((root.id, name) for name in _names_under(node))
            continue
        if node.type == "internal_module":
            # `namespace a.b` declares `a`.
            declared.add((outer[-1], text_of(node.child_by_field_name("name")).partition(".")[0]))
        for index, child in enumerate(node.children):
            if child.type == "shorthand_property_identifier_pattern":
                declared.add((scopes[-1], text_of(child)))
            elif child.type not in _NAMES:
                if child.child_count:
                    pending.append((child, scopes))
            elif node.type in _DECLARATIONS and node.field_name_for_child(index) == "name":
                declared.add((outer[-1], text_of(child)))
            elif _declares(node, index):
                declared.add((scopes[-1], text_of(child)))
            elif _is_use(node, index):
                uses.append((child, scopes))

    undeclared = []
    for node, scopes in uses:
        name = text_of(node)
        # Where the grammar is repaired, a stand-in name covers other text, such as `import("fs")`.
        if not name.replace("$", "_").isidentifier():
            continue
        if not any((scope, name) in declared for scope in scopes):
            undeclared.append(Use(name, line_of(node), node.type == "type_identifier"))
    undeclared.sort(key=lambda use: use.line)
    return Names(undeclared, {name for _, name in declared})


def _names_under(node: Node) -> Iterator[str]:
    if node.type == "import_specifier":
        yield text_of(node.child_by_field_name("alias") or node.child_by_field_name("name"))
    elif node.type == "identifier":
        yield text_of(node)
    else:
        for child in node.named_children:
            yield from _names_under(child)


def _declares(parent: Node, index: int) -> bool:
    if parent.type in _PATTERNS:
        return True
    if parent.type in ("infer_type", "import_alias"):
        return parent.children[index] == parent.named_children[0]
    # The JavaScript grammar reads `using x = …` as an assignment.
    if parent.type == "assignment_expression" and parent.children[0].type == "using":
        return parent.field_name_for_child(index) == "left"
    return parent.field_name_for_child(index) in _DECLARING_FIELDS.get(parent.type, ())


def _is_use(parent: Node, index: int) -> bool:
    field = parent.field_name_for_child(index)
    if parent.type in _JSX_TAGS:
        return text_of(parent.children[index])[:1].isupper()
    if parent.type == "export_specifier":
        statement = parent.parent and parent.parent.parent
        return field == "name" and statement is not None and not statement.child_by_field_name("source")
    if parent.type == "nested_type_identifier":
        return field == "module"
    if parent.type == "nested_identifier":
        is_declaration = parent.parent is not None and parent.parent.type in _DECLARATIONS
        return index == 0 and not is_declaration
    if parent.type == "export_statement":
        # As in `export as namespace Library`.
        return all(child.type != "namespace" for child in parent.children)
    return parent.type not in ("jsx_closing_element", "jsx_namespace_name", "namespace_export")
