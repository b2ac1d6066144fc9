"""Small questions about tree-sitter trees, in any grammar."""

import re
from collections.abc import Iterator

from tree_sitter import Node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="backslashreplace") if node else ""


def parse_errors_in(node: Node) -> list[Node]:
    """List what the grammar rejected or found missing. For a yes or no, `node.has_error` is enough.

    The grammars reject some valid code, so an error here is not the author's fault.
    """
    errors = []
    stack = [node] if node.has_error else []
    while stack:
        node = stack.pop()
        broken_children = [child for child in node.children if child.has_error]
        if node.is_error or not broken_children:
            errors.append(node)
        else:
            stack += reversed(broken_children)
    return errors


def tokens_at(root: Node, pattern: re.Pattern[bytes]) -> Iterator[Node]:
    """The smallest node around each match: far quicker than visiting every node."""
    start = root.start_byte
    for match in pattern.finditer(root.text or b""):
        if node := root.descendant_for_byte_range(start + match.start(), start + match.end()):
            yield node


def nodes_in(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack += reversed(node.named_children)


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def lines_of(node: Node) -> range:
    return range(line_of(node), node.end_point[0] + 2)
