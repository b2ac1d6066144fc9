"""Small questions about syntax trees."""

from tree_sitter import Node

from reviewer.languages.trees import ancestors, parts, text_of
from reviewer.languages.typescript.definitions import definition_in
from reviewer.languages.typescript.parse import parse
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


def shown(node: Node) -> str:
    return code(" ".join(text_of(node).split()).removesuffix(";"), 110)
