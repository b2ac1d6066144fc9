"""A Go file's handlers, functions and comments, as records."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from reviewer.languages.go import syntax
from reviewer.languages.go.code.handlers import only_passes_error_on, read_handlers
from reviewer.languages.go.units import names_declared_in, walk
from reviewer.languages.trees import (
    comments_by_line,
    line_of,
    lines_in,
    lines_of,
    nodes_in,
    parts,
    shape_of,
    text_of,
)
from reviewer.model.code_records import Body, DebuggerStop, Function, Handler, Remark, Step
from reviewer.reading.version import Version

# The language has no error of its own for it, so the message says it.
_UNIMPLEMENTED = re.compile(r"(?i)\b(todo|fixme|not (yet )?implemented|unimplemented|implement me|stub)\b")
# What follows it, as in `//nolint:errcheck // The next run retries`, is a comment of its own.
_LINTER_DIRECTIVE = re.compile(r"^nolint\S*\s*//\s*")
_NEW_ERRORS = ("errors.New", "fmt.Errorf")
_WORD = re.compile(r"\w+", re.ASCII)


class GoCode:
    comment_starts: tuple[str, ...] = ("//", "/*")

    def __init__(self, version: Version) -> None:
        self._version = version
        self._root = version.once(syntax.root_of)
        self._bodies: dict[Node, Body] = {}

    @cached_property
    def handlers(self) -> list[Handler]:
        return list(read_handlers(self.changed_declarations))

    @cached_property
    def functions(self) -> list[Function]:
        return [_function(node) for node in self._changed_functions]

    @cached_property
    def debugger_stops(self) -> list[DebuggerStop]:
        stops = []
        for function in self._changed_functions:
            for statement in syntax.statements(syntax.field(function, "body")):
                if syntax.callee(syntax.call_of(statement)) == "runtime.Breakpoint":
                    owner = syntax.name_of(function)
                    text = syntax.shown(statement)
                    stops.append(DebuggerStop(owner=owner, line=line_of(statement), text=text))
        return stops

    @cached_property
    def unread_lines(self) -> set[int]:
        return lines_in(syntax.errors_in(self._root))

    def remark_at(self, line: int) -> Remark | None:
        comment = self._comments_by_line.get(line)
        if comment is None:
            return None
        written = text_of(comment).split("\n")[line - line_of(comment)]
        text = written.strip("/* \t")
        code_before = self._version.lines[line - 1].rpartition(written)[0] if written else ""
        owner = syntax.owner_of(_documented_by(comment))
        return Remark(
            owner=owner,
            text=text,
            content=_LINTER_DIRECTIVE.sub("", text),
            is_comment=True,
            code_before=code_before.strip(),
        )

    def body_at(self, line: int) -> Body | None:
        node = self._functions_by_line.get(line)
        if node is None:
            return None
        if node not in self._bodies:
            self._bodies[node] = _body(node)
        return self._bodies[node]

    def count_statements(self, first_line: int, last_line: int) -> int:
        return sum(first_line <= line_of(statement) <= last_line for statement in self._counted_statements)

    @cached_property
    def _functions_by_line(self) -> dict[int, Node]:
        functions: dict[int, Node] = {}
        for node in reversed(parts(self._root)):
            if node.type in syntax.DECLARED_FUNCTIONS:
                functions.update(dict.fromkeys(lines_of(node), node))
        return functions

    @cached_property
    def changed_declarations(self) -> list[Node]:
        unchanged = set()
        for definition in self._version.unchanged:
            part, offset = definition.parts[0]
            unchanged.add(part.line + offset)
        declarations = parts(self._root)
        return [
            node
            for node in declarations
            if node.type not in syntax.DECLARED_FUNCTIONS or line_of(node) not in unchanged
        ]

    @cached_property
    def _changed_functions(self) -> list[Node]:
        return [node for node in self.changed_declarations if node.type in syntax.DECLARED_FUNCTIONS]

    @cached_property
    def _counted_statements(self) -> list[Node]:
        return _counted_in(self._root)

    @cached_property
    def _comments_by_line(self) -> dict[int, Node]:
        return comments_by_line(self._root)


def working_statements(root: Node) -> Iterator[Node]:
    """Yield the statements, but for those that pass an error on, which other languages do unwritten."""
    passing_on = set()
    for statement in syntax.statements_in(root):
        if only_passes_error_on(statement):
            passing_on.update(syntax.statements(syntax.field(statement, "consequence")))
            if syntax.field(statement, "initializer") is None:
                continue
        if statement not in passing_on:
            yield statement


def _counted_in(root: Node) -> list[Node]:
    """List the statements that make a copy long. An `if` and the `return` that it guards are one."""
    counted = []
    for statement in working_statements(root):
        if statement.type != "return_statement" or len(parts(statement.parent)) > 1:
            counted.append(statement)
    return counted


def _documented_by(comment: Node) -> Node:
    """Return the declaration right below a comment at a file's top level, or else the comment."""
    node = comment
    while node.type == "comment" and node.parent and node.parent.type == "source_file":
        below = node.next_named_sibling
        if below is None or line_of(below) != lines_of(node)[-1] + 1:
            return comment
        node = below
    return node


def _function(node: Node) -> Function:
    body = syntax.field(node, "body")
    return Function(
        name=syntax.name_of(node),
        line=line_of(node),
        end_line=lines_of(node)[-1],
        is_method=node.type == "method_declaration",
        is_declaration=body is None,
        steps=tuple(map(_step, syntax.statements(body))),
    )


def _step(statement: Node) -> Step:
    call = syntax.call_of(statement)
    values = syntax.returned_by(statement)
    returns_new_error = bool(values) and syntax.callee(values[-1]) in _NEW_ERRORS
    if syntax.callee(call) == "panic" or returns_new_error:
        if _UNIMPLEMENTED.search(text_of(statement)):
            return Step("unimplemented", syntax.shown(statement))
        return Step("raise")
    if call:
        is_logged = syntax.callee(call).startswith(("log.", "slog."))
        return Step("call", "log" if is_logged else syntax.last_name(call))
    if statement.type == "return_statement" and all(map(_is_constant, values)):
        return Step("constant", syntax.shown(statement))
    return Step("other")


def _is_constant(value: Node) -> bool:
    is_empty = value.type == "composite_literal" and not parts(syntax.field(value, "body"))
    return is_empty or value.type in syntax.CONSTANTS


def _body(function: Node) -> Body:
    body = syntax.field(function, "body") or function
    local_names = names_declared_in(function)
    written_words: set[str] = set()
    for node in nodes_in(body):
        if node.type.endswith(("identifier", "literal_content")):
            written_words.update(_WORD.findall(text_of(node)))
    name = syntax.name_of(function)
    return Body(
        name=name,
        line=line_of(function),
        end_line=lines_of(function)[-1],
        is_special=name in ("main", "init"),
        statement_count=len(_counted_in(body)),
        shape=shape_of(walk([body]).tree, local_names),
        fixed_words=frozenset(written_words - local_names),
    )
