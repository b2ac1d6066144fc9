"""A TypeScript or JavaScript file's handlers, functions and comments, as records."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from reviewer.languages.trees import (
    comments_by_line,
    line_of,
    lines_in,
    lines_of,
    nodes_in,
    parse_errors_in,
    parts,
    text_of,
    tokens_at,
)
from reviewer.languages.typescript.code.functions import is_statement, read_body, read_functions
from reviewer.languages.typescript.code.handlers import read_handlers
from reviewer.languages.typescript.definitions import CLASSES, definition_in
from reviewer.languages.typescript.nodes import FUNCTIONS, owner_of, root_of
from reviewer.model.code_records import Body, CodeFile, DebuggerStop, Function, Handler, Remark
from reviewer.model.outline import MODULE
from reviewer.reading.version import Version

_DEBUGGER = re.compile(rb"debugger")


def read_code(version: Version) -> CodeFile:
    return _TypeScriptCode(version)


class _TypeScriptCode:
    comment_starts: tuple[str, ...] = ("//", "/*", "*")

    def __init__(self, version: Version) -> None:
        self._version = version
        self._bodies: dict[Node, Body] = {}

    @cached_property
    def handlers(self) -> list[Handler]:
        return list(read_handlers(self._root)) if "catch" in self._version.text else []

    @cached_property
    def functions(self) -> list[Function]:
        unchanged = set()
        for definition in self._version.unchanged:
            part, offset = definition.parts[0]
            unchanged.add((definition.name, part.line + offset))
        functions: list[Function] = []
        for name, node in self._members:
            if (name, line_of(node)) not in unchanged:
                functions += read_functions(node)
        return functions

    @cached_property
    def debugger_stops(self) -> list[DebuggerStop]:
        if "debugger" not in self._version.text:
            return []
        stops = []
        for token in tokens_at(self._root, _DEBUGGER):
            if token.type == "debugger" and token.parent and _always_runs(token.parent):
                stops.append(
                    DebuggerStop(owner=owner_of(token) or MODULE, line=line_of(token), text="`debugger`")
                )
        return stops

    @cached_property
    def unread_lines(self) -> set[int]:
        return lines_in(parse_errors_in(self._root))

    def remark_at(self, line: int) -> Remark | None:
        comment = self._comments_by_line.get(line)
        if comment is None:
            return None
        written = text_of(comment).split("\n")[line - line_of(comment)]
        content = written.strip("/* \t")
        whole_line = "".join(self._version.lines[line - 1 : line])
        return Remark(
            owner=owner_of(comment) or MODULE,
            text=content,
            content=content,
            is_comment=True,
            code_before=whole_line[: whole_line.rfind(written)].strip(),
        )

    def body_at(self, line: int) -> Body | None:
        if line not in self._functions_by_line:
            return None
        name, node = self._functions_by_line[line]
        if node not in self._bodies:
            self._bodies[node] = read_body(name, node)
        return self._bodies[node]

    def count_statements(self, first_line: int, last_line: int) -> int:
        count = 0
        for node in nodes_in(self._root):
            if is_statement(node) and node.type not in ("import_statement", "export_statement"):
                count += first_line <= line_of(node) <= last_line
        return count

    @cached_property
    def _root(self) -> Node:
        return self._version.once(root_of)

    @cached_property
    def _functions_by_line(self) -> dict[int, tuple[str, Node]]:
        functions: dict[int, tuple[str, Node]] = {}
        # Of those that share a line, the first keeps it.
        for name, node in reversed(self._members):
            if node.type in FUNCTIONS:
                functions.update(dict.fromkeys(lines_of(node), (name, node)))
        return functions

    @cached_property
    def _members(self) -> list[tuple[str, Node]]:
        return list(_members_of(self._root))

    @cached_property
    def _comments_by_line(self) -> dict[int, Node]:
        return comments_by_line(self._root)


def _members_of(scope: Node | None, prefix: str = "") -> Iterator[tuple[str, Node]]:
    """Yield what stands at the top of a file and in its classes. What defines nothing has no name."""
    for statement in parts(scope):
        name, node = definition_in(statement) or ("", statement)
        if node.type in CLASSES:
            yield from _members_of(node.child_by_field_name("body"), f"{prefix}{name}.")
        else:
            yield prefix + name, node


def _always_runs(statement: Node) -> bool:
    """Whether a statement stands right in a function or the module, and not under a condition."""
    block = statement.parent
    if block is None or block.parent is None:
        return True
    return block.parent.type in FUNCTIONS
