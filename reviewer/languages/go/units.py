"""Go's coding units: the one walk over a tree, and a file's outline."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.go import syntax
from reviewer.languages.trees import nodes_in, parts, text_of
from reviewer.model.outline import END_BLOCK, MODULE, Outline, Part, digest
from reviewer.reading.pieces import Piece, piece_of
from reviewer.reading.version import Version

_PUNCTUATION = {*"()[]{},;:.", "\n", "\0"}
_IGNORED = {"comment", "empty_statement"}
_NAMES = {
    *("identifier", "field_identifier", "type_identifier", "package_identifier", "blank_identifier"),
    *("label_name", "iota", "dot"),
}
# As if their children stood in their place.
_TRANSPARENT = {
    *("parenthesized_expression", "parenthesized_type", "expression_statement", "literal_element"),
    *("statement_list", "var_declaration", "var_spec_list", "type_declaration"),
}
# No unit, but part of the tree's shape.
_FREE = {
    *("argument_list", "parameter_list", "parameter_declaration", "expression_list", "block"),
    *("type_arguments", "type_parameter_list", "type_parameter_declaration", "type_elem", "type_constraint"),
    *("selector_expression", "qualified_type", "keyed_element", "literal_value", "field_declaration_list"),
    *("const_declaration", "for_clause"),
}
# Which of their parts is left out matters: `a[1:]` is not `a[:1]`.
_WITH_OPTIONAL_PARTS = ("slice_expression", "for_clause")
_BRANCHES = {
    *(*syntax.FUNCTIONS, "if_statement", "for_statement"),
    *("expression_case", "type_case", "communication_case"),
}
_BRANCHING_OPERATIONS = ("binary_expression:&&", "binary_expression:||")
# Comments that the compiler reads.
_DIRECTIVE = re.compile(r"//(go:(?!generate)|export )")
_OUTPUT = re.compile(r"(//|/\*)\s*(unordered )?output:", re.IGNORECASE)
_DECLARATION_START = re.compile(rb"\n(?=(?:func|type|var|const) )")
_DECLARING = ("name", "left", "alias", "label")


class _Mark(NamedTuple):
    """Something for the tree's shape alone."""

    text: str


_CLOSE = _Mark(")")
_Pending = Node | str | _Mark


class Walked(NamedTuple):
    units: list[str]
    tree: list[str]
    branches: int


def walk(roots: Sequence[Node]) -> Walked:
    units: list[str] = []
    tree: list[str] = []
    branches = 0
    # A stack, since valid code nests deeper than Python recurses.
    stack: list[_Pending] = list(reversed(roots))
    while stack:
        node = stack.pop()
        if isinstance(node, _Mark):
            tree.append(node.text)
            continue
        unit = node if isinstance(node, str) else _leaf(node)
        if unit:
            units.append(unit)
            tree.append(unit)
            continue
        assert isinstance(node, Node)
        kind = node.type
        label, children = _open(node, kind)
        if kind not in _TRANSPARENT:
            tree.append(label)
            stack.append(_CLOSE)
            if kind not in _FREE:
                units.append(label)
                branches += kind in _BRANCHES or label in _BRANCHING_OPERATIONS
        stack += reversed(children)
    return Walked(units, tree, branches)


def key_of(*nodes: Node) -> str:
    """Equal for code that differs only in layout, comments and the spelling of literals."""
    return "\n".join(walk(nodes).tree)


def _leaf(node: Node) -> str | None:
    kind = node.type
    if kind in _NAMES:
        return "Name " + text_of(node)
    if kind not in syntax.CONSTANTS:
        return None
    if kind in syntax.STRINGS:
        return "Constant " + ascii(syntax.string_value(node))
    if kind in syntax.NUMBERS:
        return "Constant " + _number(text_of(node).lower().replace("_", ""), kind)
    return "Constant " + text_of(node).replace("'", "rune '", 1)


def _number(text: str, kind: str) -> str:
    with suppress(ValueError):
        if kind == "int_literal":
            return str(int(text, 8 if text.isdigit() and text.startswith("0") else 0))
        if kind == "float_literal":
            return repr(float(text))
    return text.lstrip("0")


def _open(node: Node, kind: str) -> tuple[str, list[_Pending]]:
    """Return a node's kind with its keywords and operators, and what stands inside it."""
    label = kind
    children: list[_Pending] = []
    for index, child in enumerate(node.children):
        token = child.type
        if token in _IGNORED:
            continue
        if not child.is_named:
            # An `else` is counted by its block.
            if token not in _PUNCTUATION and token != "else":
                label += f":{token}"
            continue
        if kind in _WITH_OPTIONAL_PARTS:
            children.append(_Mark(node.field_name_for_child(index) or ""))
        if token == "parameter_list" and node.field_name_for_child(index) == "result":
            children += _results(child)
        else:
            children.append(child)
    if kind == "statement_list" and children:
        children.append(END_BLOCK)
    return label, children


def _results(bracketed: Node) -> list[Node]:
    """`func() (int)` is `func() int`, and `func() ()` is `func()`."""
    results = parts(bracketed)
    if len(results) == 1 and len(parts(results[0])) == 1:
        return parts(results[0])
    return [bracketed] if results else []


def expected_output(function: Node) -> list[Node]:
    """Return the comments that say what an example must print."""
    if not text_of(syntax.field(function, "name")).startswith("Example"):
        return []
    comments = [node for node in nodes_in(function) if node.type == "comment"]
    for index, comment in enumerate(comments):
        if _OUTPUT.match(text_of(comment)):
            return comments[index:]
    return []


def read_outline(source: bytes, *, whole: bool) -> Outline:
    if whole:
        return _outline_of(syntax.parse(source))
    outline: Outline = []
    row = 0
    for text in _DECLARATION_START.split(source):
        try:
            piece = piece_of(digest(["go", repr(text)]), partial(_read_piece, text))
        except _BadCut:
            return read_outline(source, whole=True)
        outline += [(part, row + offset) for part, offset in piece.outline]
        row += text.count(b"\n") + 1
    return outline


class _BadCut(Exception):
    """A piece does not parse alone, as when it was cut in a string or a comment."""


def _read_piece(text: bytes) -> Piece:
    root = syntax.parse(text)
    if root.has_error:
        raise _BadCut
    return Piece(_outline_of(root))


def _outline_of(root: Node) -> Outline:
    outline: Outline = []
    imports = [node for node in root.named_children if node.type == "import_declaration"]
    for node in root.named_children:
        row = node.start_point[0]
        if node.type == "comment":
            if _DIRECTIVE.match(text_of(node)):
                outline.append((_part(MODULE, Walked([], text_of(node).split(), 0), node, node), row))
        elif node.type != "import_declaration":
            outline += _parts(node)
        elif node == imports[0]:
            outline.append((_imports_part(imports), row))
    return outline


def _parts(declaration: Node) -> Outline:
    placed = []
    for member in syntax.members_of(declaration):
        walked = walk([member])
        for comment in expected_output(member):
            walked.tree.extend(text_of(comment).split())
        part = _part(syntax.name_of(member), walked, member, member, is_unread=bool(syntax.errors_in(member)))
        placed.append((part, member.start_point[0]))
    return placed


def _imports_part(imports: Sequence[Node]) -> Part:
    """Take a file's imports as a set, since formatters sort, group and merge them."""
    specs = {}
    for declaration in imports:
        for node in nodes_in(declaration):
            if node.type == "import_spec":
                specs[key_of(node)] = node
    walked = walk([specs[key] for key in sorted(specs)])
    for declaration in imports:
        walked.tree.extend(_c_code_above(declaration))
    is_unread = any(map(syntax.errors_in, imports))
    return _part(MODULE, walked, imports[0], imports[-1], is_unread=is_unread)


def _c_code_above(declaration: Node) -> Iterator[str]:
    if text_of(declaration).split() != ["import", '"C"']:
        return
    above = declaration.prev_named_sibling
    while above and above.type == "comment":
        yield from text_of(above).split()
        above = above.prev_named_sibling


def _part(owner: str, walked: Walked, first: Node, last: Node, *, is_unread: bool = False) -> Part:
    # Where the grammar failed, only equal text is equal code.
    tree = digest([*walked.tree, text_of(first)] if is_unread else walked.tree)
    lines = last.end_point[0] - first.start_point[0] + 1
    return Part(owner, owner != MODULE, tuple(walked.units), tree, walked.branches, 1, lines, is_unread)


def count_logic(versions: Sequence[Version]) -> Counter[str]:
    """Count values, operators, branches, and the names that these files do not define."""
    counts: Counter[str] = Counter()
    own_names = set()
    for version in versions:
        for declaration in parts(version.once(syntax.root_of)):
            if declaration.type not in ("package_clause", "import_declaration"):
                counts.update(filter(_decides_behaviour, walk([declaration]).units))
                own_names |= names_declared_in(declaration)
    for name in own_names:
        del counts[f"Name {name}"]
    return counts


def _decides_behaviour(unit: str) -> bool:
    kind, _, operator = unit.partition(":")
    if kind == "assignment_statement":
        return operator != "="
    if kind in ("binary_expression", "unary_expression", "inc_statement", "dec_statement"):
        return True
    return unit.startswith(("Name ", "Constant ")) or (kind in _BRANCHES and kind not in syntax.FUNCTIONS)


def names_declared_in(root: Node) -> set[str]:
    names: set[str] = set()
    for node in nodes_in(root):
        if node.type in ("assignment_statement", "binary_expression", "qualified_type"):
            continue
        for role in _DECLARING:
            for declared in node.children_by_field_name(role):
                names.update(map(text_of, parts(declared) or [declared]))
    return names
