"""Small questions about syntax trees."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reviewer.languages.typescript.definitions import definition_in
from reviewer.languages.typescript.parse import parse, text_of
from reviewer.languages.typescript.walker import walk
from reviewer.prose import code
from reviewer.reading.version import Version

FUNCTIONS = {
    *("arrow_function", "function_expression", "function_declaration", "method_definition"),
    *("generator_function", "generator_function_declaration"),
}
LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")


def root_of(version: Version) -> Node:
    """Parse a file. Ask with `version.once(root_of)`, so that it is parsed once."""
    return parse(version.text.encode(), version.path)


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


def arguments(call: Node) -> list[Node]:
    return parts(call.child_by_field_name("arguments"))


def statements(function: Node) -> list[Node]:
    """An arrow function's bare expression counts as its one statement."""
    body = function.child_by_field_name("body")
    return [body] if body and body.type != "statement_block" else parts(body)


def last_name(node: Node | None) -> str:
    """`c` for `a.b.c`, `await a.b.c()` and `a.b.c();`."""
    while node and node.type in ("call_expression", "await_expression", "expression_statement"):
        node = next(iter(parts(node)), None)
    if node and node.type == "member_expression":
        node = node.child_by_field_name("property")
    return text_of(node) if node and node.type.endswith("identifier") else ""


def chain_from(name: Node) -> tuple[list[str], list[Node]]:
    """The names and the calls of `name.a(…).b(…)`, from left to right."""
    names, calls, node = [text_of(name)], [], name
    while (parent := node.parent) and parent.child(0) == node:
        if parent.type == "member_expression":
            names.append(last_name(parent))
        elif parent.type == "call_expression":
            calls.append(parent)
        else:
            break
        node = parent
    return names, calls


def owner_of(node: Node) -> str:
    """The names of the definitions around a node, joined by dots."""
    around = dict.fromkeys(found for outer in ancestors(node) if (found := definition_in(outer)))
    return ".".join(name for name, _ in reversed(around))


def key_of(*nodes: Node) -> str:
    """Equal for code that differs only in layout, comments and quotes."""
    return "\n".join(walk(nodes).tree)


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def lines_of(node: Node) -> range:
    return range(line_of(node), node.end_point[0] + 2)


def shown(node: Node) -> str:
    return code(" ".join(text_of(node).split()).removesuffix(";"), 110)
