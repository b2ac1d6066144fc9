"""What decides the behaviour of TypeScript and JavaScript files, counted to compare two versions."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from reviewer.languages.trees import text_of
from reviewer.languages.typescript.nodes import root_of
from reviewer.reading.version import Version

_NEVER_RUN = {
    *("comment", "import_statement", "export_clause", "interface_declaration", "type_alias_declaration"),
    *("type_annotation", "type_arguments", "type_parameters"),
}
_VALUES = {"number", "string_fragment", "escape_sequence", "regex", "true", "false", "null", "undefined"}
_BRANCHES = {
    *("if_statement", "ternary_expression", "switch_case", "throw_statement"),
    *("for_statement", "for_in_statement", "while_statement", "do_statement"),
}


def count_logic(versions: Sequence[Version]) -> Counter[str]:
    """Count values, operators, branches, and the names that these files do not define."""
    counts: Counter[str] = Counter()
    own_names = set()
    for version in versions:
        for node in _nodes_that_run(version.once(root_of)):
            operator = node.child_by_field_name("operator")
            if node.type in _BRANCHES:
                counts[f"<{node.type}>"] += 1
            elif operator:
                counts[f"<{operator.type}>"] += 1
            elif node.type in _VALUES:
                counts[f"{node.type} {text_of(node)}"] += 1
            elif node.type.endswith("identifier"):
                counts[text_of(node)] += 1
                if _is_declared_here(node):
                    own_names.add(text_of(node))
    for name in own_names:
        del counts[name]
    return counts


def _nodes_that_run(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type not in _NEVER_RUN:
            yield node
            pending += node.named_children


def _is_declared_here(name: Node) -> bool:
    parent = name.parent
    if parent is None or parent.type.startswith("jsx_"):
        return False
    if parent.type == "formal_parameters":
        return True
    return any(parent.child_by_field_name(field) == name for field in ("name", "pattern", "parameter"))
