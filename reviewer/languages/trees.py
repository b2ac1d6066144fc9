"""Small questions about tree-sitter trees, in any grammar."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

_COMMENT = re.compile(rb"//|/\*")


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


def lines_in(nodes: Iterable[Node]) -> set[int]:
    lines: set[int] = set()
    for node in nodes:
        lines.update(lines_of(node))
    return lines


def comments_by_line(root: Node) -> dict[int, Node]:
    """Find the comments of a language that writes them as C does."""
    comments = {}
    for token in tokens_at(root, _COMMENT):
        if token.type == "comment":
            comments.update(dict.fromkeys(lines_of(token), token))
    return comments


def shape_of(tree: Iterable[str], local_names: set[str]) -> tuple[object, ...]:
    """Number the local names in a walked tree, so that renaming them changes nothing."""
    numbers: dict[str, int] = {}
    shape: list[object] = []
    for unit in tree:
        if unit.startswith("Name ") and unit.removeprefix("Name ") in local_names:
            shape.append(numbers.setdefault(unit, len(numbers)))
        else:
            shape.append(unit)
    return tuple(shape)
