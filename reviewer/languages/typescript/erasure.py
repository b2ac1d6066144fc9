"""A TypeScript file with its types taken out."""

from collections.abc import Iterator

from tree_sitter import Node

from reviewer.languages.trees import parts, text_of
from reviewer.languages.typescript.nodes import root_of
from reviewer.reading.version import Version

_ERASED = {
    *("comment", "interface_declaration", "type_alias_declaration", "ambient_declaration"),
    *("type_annotation", "type_predicate_annotation", "asserts_annotation"),
    *("type_arguments", "type_parameters", "implements_clause"),
    *("function_signature", "method_signature", ";"),
}
_CASTS = ("as_expression", "satisfies_expression", "non_null_expression")


def without_types(version: Version) -> Iterator[str]:
    pending = [version.once(root_of)]
    while pending:
        node = pending.pop()
        if _is_erased(node):
            continue
        if node.type in _CASTS:
            pending.append(parts(node)[0])
        elif node.children:
            # The kind keeps the structure, which tokens without their separators would lose.
            yield node.type
            pending += reversed(node.children)
        else:
            yield text_of(node)


def _is_erased(node: Node) -> bool:
    if node.type in ("import_statement", "export_statement"):
        declaration = node.child_by_field_name("declaration")
        is_of_types = any(child.type == "type" for child in node.children)
        return is_of_types or (declaration is not None and declaration.type in _ERASED)
    return node.type in _ERASED
