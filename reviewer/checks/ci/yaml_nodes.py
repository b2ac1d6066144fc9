"""Reading YAML as nodes, which know their lines. A node of the wrong kind reads as empty."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yaml import Node

_MAX_NESTING = 200


def read_table(text: str) -> "dict[str, Node] | None":
    """Read the top-level keys of a file's last document. None is for YAML that does not parse."""
    import yaml

    try:
        if scan_nesting(text) > _MAX_NESTING:
            return None
        documents = list(yaml.compose_all(text, yaml.CSafeLoader))
    except yaml.YAMLError:
        return None
    return table_of(documents[-1]) if documents else {}


def scan_nesting(text: str) -> int:
    """Parse without building any value, and return the deepest nesting. Raise at a syntax error.

    It stops past the limit: the scanner takes quadratic time there, and the C composer would overflow.
    """
    import yaml

    depth = 0
    deepest = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        deepest = max(deepest, depth)
        if deepest > _MAX_NESTING:
            break
    return deepest


def table_of(node: "Node | None") -> "dict[str, Node]":
    if node is None or not node.tag.endswith(":map"):
        return {}
    return {text_of(key): value for key, value in node.value}


def items_of(node: "Node | None") -> "list[Node]":
    return list(node.value) if node and node.tag.endswith(":seq") else []


def text_of(node: "Node | None") -> str:
    return node.value if node and isinstance(node.value, str) else ""


def line_of(node: "Node") -> int:
    line = int(node.start_mark.line) + 1
    is_block = getattr(node, "style", "") in ("|", ">")
    return line + 1 if is_block else line
