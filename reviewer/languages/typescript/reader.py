"""TypeScript or JavaScript source as an outline."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from posixpath import splitext

from tree_sitter import Node

from reviewer.languages.typescript.definitions import CLASSES, definition_in
from reviewer.languages.typescript.parse import parse
from reviewer.languages.typescript.walker import Walked, walk
from reviewer.model.outline import END_BLOCK, MODULE, Outline, Part, digest
from reviewer.reading.pieces import Piece, piece_of

_NO_CODE = ("comment", "empty_statement", "hash_bang_line", "html_comment")

_PartMaker = Callable[[Sequence[Node], str], Part]


def read_whole(source: bytes, path: str) -> Outline:
    return list(_scope(parse(source, path), MODULE, _part))


def read(source: bytes, path: str) -> Outline:
    return _read(source, "file" + splitext(path)[1])


# In history, one change's old version is the next one's new.
@lru_cache(maxsize=128)
def _read(source: bytes, path: str) -> Outline:
    root = parse(source, path)

    def remembered_part(nodes: Sequence[Node], scope: str) -> Part:
        # What the parser makes of an error depends on the code around it.
        if root.has_error:
            return _part(nodes, scope)
        rows = nodes[-1].end_point[0] - nodes[0].start_point[0]
        key = digest([path, scope, str(rows), *(repr(node.text) for node in nodes)])
        piece = piece_of(key, lambda: Piece([(_part(nodes, scope), 0)]))
        return piece.outline[0][0]

    return list(_scope(root, MODULE, remembered_part))


def _scope(container: Node, scope: str, make_part: _PartMaker) -> Iterator[tuple[Part, int]]:
    decorators: list[Node] = []
    for statement in container.named_children:
        if statement.type == "decorator":
            decorators.append(statement)
        elif statement.type not in _NO_CODE:
            nodes, decorators = [*decorators, statement], []
            row = nodes[0].start_point[0]
            name, defined = (definition_in(statement) if scope == MODULE else None) or ("", statement)
            body = defined.child_by_field_name("body") if name and defined.type in CLASSES else None
            if body is None:
                yield make_part(nodes, scope), row
                continue
            members = list(_scope(body, name, make_part))
            unread = statement.has_error and not any(part.unread for part, _ in members)
            yield _as_part(walk(nodes, skipping=body), name, True, 1, nodes if unread else ()), row
            yield from members
            yield _as_part(Walked([END_BLOCK] if members else [], ["EndClass"], 0), name, False, 1), row


def _part(nodes: Sequence[Node], scope: str) -> Part:
    found = definition_in(nodes[-1])
    owner = scope if not found else found[0] if scope == MODULE else f"{scope}.{found[0]}"
    lines = nodes[-1].end_point[0] - nodes[0].start_point[0] + 1
    return _as_part(walk(nodes), owner, bool(found), lines, [node for node in nodes if node.has_error])


def _as_part(walked: Walked, owner: str, opens: bool, lines: int, unread: Sequence[Node] = ()) -> Part:
    # Where the grammar failed, only equal text is equal code.
    tree = digest([*walked.tree, *(repr(node.text) for node in unread)])
    return Part(owner, opens, tuple(walked.units), tree, walked.branches, 1, lines, bool(unread))
