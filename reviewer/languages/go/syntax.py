"""Go source to a tree-sitter tree, and small questions about it."""

import codecs
import re
from collections.abc import Iterator

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from reviewer.languages.trees import ancestors, nodes_in, parse_errors_in, parts, text_of
from reviewer.model.outline import MODULE
from reviewer.model.unmeasurable import UNKNOWN_SYNTAX, Unmeasurable
from reviewer.prose import code
from reviewer.reading.version import Version

DECLARED_FUNCTIONS = ("function_declaration", "method_declaration")
FUNCTIONS = (*DECLARED_FUNCTIONS, "func_literal")
STRINGS = ("interpreted_string_literal", "raw_string_literal")
NUMBERS = ("int_literal", "float_literal", "imaginary_literal")
CONSTANTS = (*STRINGS, *NUMBERS, "rune_literal", "true", "false", "nil")
ASSIGNMENTS = ("short_var_declaration", "assignment_statement")

_GRAMMAR = Language(tree_sitter_go.language())
# Since Go 1.26, `new` takes a value too. The grammar knows only `new(Type)`.
_NEW_OF_VALUE = re.compile(
    rb"\bnew\((?!(\*|\[\w*\]|map\[[\w.]+\])*([A-Za-z_][\w.]*\)|(struct|interface|func|chan)\b))"
)
_ERROR_NAME = re.compile(r"e|\w?err\d*|\w*Err(or)?\d*|err[A-Z]\w*")
_ESCAPE = re.compile(r'\\(["\\nt])')
_ESCAPED = {'"': '"', "\\": "\\", "n": "\n", "t": "\t"}


def parse(source: bytes) -> Node:
    """Return a file's root. It may hold errors, which are not always the author's."""
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Unmeasurable(UNKNOWN_SYNTAX + " (UTF-16; save it as UTF-8)")
    # The grammar needs the last line ended.
    source = source.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n") + b"\n"
    buffer = bytearray(_NEW_OF_VALUE.sub(b"NEW(", source) if b"new(" in source else source)
    root = Parser(_GRAMMAR).parse(buffer).root_node
    # Nodes read their text from the buffer when asked, so they will give what was written.
    buffer[:] = source
    return root


def root_of(version: Version) -> Node:
    """Ask with `version.once(root_of)`, so that a file is parsed once."""
    return parse(version.text.encode())


def errors_in(node: Node) -> list[Node]:
    """List what the grammar rejects, but for the line break that it misses in `const (A = 1)`."""
    return [error for error in parse_errors_in(node) if error.is_error or error.is_missing]


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def unbracketed(node: Node) -> Node:
    while node.type == "parenthesized_expression" and parts(node):
        node = parts(node)[0]
    return node


def statements(block: Node | None) -> list[Node]:
    found = []
    for child in parts(block):
        if child.type == "statement_list":
            found += [statement for statement in parts(child) if statement.type != "empty_statement"]
    return found


def statements_in(root: Node) -> Iterator[Node]:
    """Yield the statements at any depth."""
    for node in nodes_in(root):
        if node.type == "statement_list":
            yield from (statement for statement in parts(node) if statement.type != "empty_statement")


def calls_in(root: Node) -> list[Node]:
    return [node for node in nodes_in(root) if node.type == "call_expression"]


def call_of(statement: Node) -> Node | None:
    """Return the call that is a whole statement."""
    inside = parts(statement) if statement.type == "expression_statement" else []
    return inside[0] if inside and inside[0].type == "call_expression" else None


def arguments(call: Node) -> list[Node]:
    return parts(field(call, "arguments"))


def callee(call: Node | None) -> str:
    """`a.b.c` for `a.b.c()`."""
    return "".join(text_of(field(call, "function")).split())


def last_name(call: Node | None) -> str:
    """`c` for `a.b.c()`."""
    function = field(call, "function")
    name = field(function, "field") or function
    return text_of(name) if name and name.type.endswith("identifier") else ""


def returned_by(statement: Node) -> list[Node]:
    inside = parts(statement) if statement.type == "return_statement" else []
    return parts(inside[0]) if inside else []


def variables_in(root: Node | None) -> set[str]:
    if root is None:
        return set()
    return {text_of(node) for node in nodes_in(root) if node.type == "identifier"}


def is_error_name(node: Node) -> bool:
    return node.type == "identifier" and _ERROR_NAME.fullmatch(text_of(node)) is not None


def string_value(node: Node) -> str:
    text = text_of(node)[1:-1]
    if node.type == "raw_string_literal":
        return text
    return _ESCAPE.sub(lambda escape: _ESCAPED[escape[1]], text)


def members_of(declaration: Node) -> list[Node]:
    """Split a group of types or variables. Constants stay together, as `iota` counts through them."""
    if declaration.type not in ("type_declaration", "var_declaration"):
        return [declaration]
    inside = parts(declaration)
    return parts(inside[0]) if inside and inside[0].type == "var_spec_list" else inside


def name_of(member: Node) -> str:
    """Name a function, a method, a type, or a variable that holds functions. All else is the module's."""
    name = text_of(field(member, "name"))
    if member.type == "method_declaration":
        receiver = nodes_in(field(member, "receiver") or member)
        types = [node for node in receiver if node.type == "type_identifier"]
        return f"{text_of(types[0])}.{name}" if types else name
    if member.type == "var_spec":
        return name if any(node.type == "func_literal" for node in nodes_in(member)) else MODULE
    return name if member.type in ("function_declaration", "type_spec", "type_alias") else MODULE


def owner_of(node: Node) -> str:
    for outer in reversed([node, *ancestors(node)]):
        if outer.type in (*DECLARED_FUNCTIONS, "var_spec", "type_spec"):
            return name_of(outer)
    return MODULE


def shown(node: Node) -> str:
    return code(" ".join(text_of(node).split()), 110)
