"""A Python file's handlers, functions and comments, as records."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from reviewer.languages.python.code.functions import read_body, read_function
from reviewer.languages.python.code.handlers import read_handlers
from reviewer.languages.python.edits import Function as FunctionNode
from reviewer.languages.python.edits import Scope, definitions_in, side_of, statements_in
from reviewer.languages.python.nodes import dotted, first_line, nodes_in
from reviewer.model.code_records import Body, CodeFile, DebuggerStop, Function, Handler, Remark
from reviewer.model.outline import MODULE
from reviewer.reading.version import Version

_DEBUGGER = re.compile(r"breakpoint|(i?pdb|pudb)\.set_trace")
_COMMENT = re.compile(r"# |(?<!\S)#")


def read_code(version: Version) -> CodeFile:
    return _PythonCode(version)


class _PythonCode:
    comment_starts: tuple[str, ...] = ("#",)

    def __init__(self, version: Version) -> None:
        self._version = version
        self._side = version.once(side_of)
        self._bodies: dict[ast.AST, Body] = {}
        # Each is worked out once for the pruned tree, and once for the whole if a line needs it.
        self._docstring_lines = cache(_docstring_lines)
        self._strings_by_line = cache(_strings_by_line)
        self._owners_by_line = cache(_owners_by_line)
        self._statements = cache(statements_in)
        # Python's parser reads all of a file or none of it, and then the file is not measured.
        self.unread_lines: set[int] = set()

    @cached_property
    def handlers(self) -> list[Handler]:
        handlers: list[Handler] = []
        for name, scope in self._changed_scopes:
            handlers += read_handlers(name, scope)
        return handlers

    @cached_property
    def functions(self) -> list[Function]:
        scopes = dict(self._scopes)
        is_stub_file = self._version.path.endswith(".pyi")
        functions = []
        for name, node in self._changed_scopes:
            if isinstance(node, FunctionNode):
                parent = scopes.get(name.rpartition(".")[0])
                functions.append(read_function(name, node, parent, is_stub_file))
        return functions

    @cached_property
    def debugger_stops(self) -> list[DebuggerStop]:
        stops = []
        for name, scope in self._changed_scopes:
            for statement in scope.body:
                if not isinstance(statement, ast.Expr) or not isinstance(statement.value, ast.Call):
                    continue
                if _DEBUGGER.fullmatch(dotted(statement.value)):
                    stops.append(DebuggerStop(owner=name, line=statement.lineno, text=first_line(statement)))
        return stops

    def remark_at(self, line: int) -> Remark | None:
        if line in self._side.lines_left_out:
            return None
        text = self._version.lines[line - 1].strip()
        comment = _COMMENT.search(text)
        start = comment.start() if comment else 0
        remark = text[start:]
        tree = self._side.tree_with(line)
        owner = self._owners_by_line(tree).get(line, MODULE)
        if line in self._docstring_lines(tree):
            return Remark(owner=owner, text=remark, content=remark, is_comment=False)
        opening = remark[:20].strip("\"'")
        if not comment or any(opening in string for string in self._strings_by_line(tree)[line]):
            return None
        return Remark(
            owner=owner,
            text=remark,
            content=remark.lstrip("# "),
            is_comment=True,
            code_before=text[:start].rstrip(),
        )

    def body_at(self, line: int) -> Body | None:
        # The whole file is slow to parse, so the changed functions come first.
        found = self._changed_functions.get(line) or self._all_functions.get(line)
        if found is None:
            return None
        name, node = found
        if node not in self._bodies:
            self._bodies[node] = read_body(name, node)
        return self._bodies[node]

    def count_statements(self, first_line: int, last_line: int) -> int:
        count = 0
        for node in self._statements(self._side.tree):
            if not isinstance(node, (ast.Import, ast.ImportFrom)):
                count += first_line <= node.lineno <= last_line
        return count

    @cached_property
    def _scopes(self) -> list[tuple[str, Scope]]:
        """The module and its definitions in order, with the unchanged functions emptied."""
        definitions = sorted(definitions_in(self._side.pruned), key=lambda named: named[1].lineno)
        return [(MODULE, self._side.pruned), *definitions]

    @cached_property
    def _changed_scopes(self) -> list[tuple[str, Scope]]:
        unchanged = set()
        for definition in self._version.unchanged:
            part, offset = definition.parts[0]
            unchanged.add((definition.name, None if definition.name == MODULE else part.line + offset))
        return [
            (name, node)
            for name, node in self._scopes
            if (name, getattr(node, "lineno", None)) not in unchanged
        ]

    @cached_property
    def _changed_functions(self) -> dict[int, tuple[str, FunctionNode]]:
        return _functions_by_line(self._changed_scopes)

    @cached_property
    def _all_functions(self) -> dict[int, tuple[str, FunctionNode]]:
        return _functions_by_line(definitions_in(self._side.tree))


def _docstring_lines(tree: ast.Module) -> set[int]:
    lines: set[int] = set()
    for node in statements_in(tree):
        match node:
            case ast.Expr(value=ast.Constant(value=str())):
                lines.update(_lines_of(node))
    return lines


def _strings_by_line(tree: ast.Module) -> dict[int, list[str]]:
    strings = defaultdict(list)
    for node in nodes_in(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            for line in _lines_of(node):
                strings[line].append(node.value)
    return strings


def _owners_by_line(tree: ast.Module) -> dict[int, str]:
    owners: dict[int, str] = {}
    # A class comes before its methods, which take their lines from it.
    for name, node in definitions_in(tree):
        owners.update(dict.fromkeys(_lines_of(node), name))
    return owners


def _functions_by_line(scopes: Iterable[tuple[str, Scope]]) -> dict[int, tuple[str, FunctionNode]]:
    functions: dict[int, tuple[str, FunctionNode]] = {}
    for name, node in scopes:
        if isinstance(node, FunctionNode):
            functions.update(dict.fromkeys(_lines_of(node), (name, node)))
    return functions


def _lines_of(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
