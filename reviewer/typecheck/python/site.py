"""The code around a diagnostic."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from reviewer.languages.python.edits import Function
from reviewer.languages.python.nodes import blocks_of, header_of
from reviewer.typecheck.fault import Diagnostic, Fault, Origin
from reviewer.typecheck.python.project import Project

_SILENCED = re.compile(r"#.*\b((type|ty|pyright|pyrefly):\s*ignore|no-member|E1101)")
_EXPECTS_FAILURE = re.compile(r"[rR]aises|ImportError|ModuleNotFoundError|AttributeError|TypeError")
# Under such a condition, code may be meant for another version of Python or of a library.
_ASKS_FIRST = re.compile(r"hasattr\(|(?i:version)|\bPY_?\d|_V\d")


class Site:
    def __init__(self, diagnostic: Diagnostic, project: Project, tree: ast.Module | None = None) -> None:
        self._tree = tree or project.tree(diagnostic.path)
        self.diagnostic = diagnostic
        self.project = project
        self.path = diagnostic.path
        line = project.lines(self.path)[diagnostic.line - 1]
        # `ast` counts bytes.
        self._position = diagnostic.line, len(line[: diagnostic.column - 1].encode())

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """The statements around it, from the outside in. There are none in a file that does not parse."""
        found: list[ast.stmt] = []
        candidates = self._tree.body
        while statement := next(filter(self._is_within, candidates), None):
            found.append(statement)
            candidates = [inner for block in blocks_of(statement) for inner in block]
        return found

    @cached_property
    def lines(self) -> range:
        """The lines of its statement, without those of any block."""
        statement = self.statements[-1]
        own_nodes = header_of(statement) if blocks_of(statement) else [statement]
        last = max((node.end_lineno or node.lineno for node in own_nodes), default=statement.lineno)
        return range(min(statement.lineno, self.diagnostic.line), max(last, self.diagnostic.line) + 1)

    def nodes(self) -> Iterator[ast.AST]:
        return ast.walk(self.statements[-1])

    def starts_here(self, node: ast.expr | ast.keyword) -> bool:
        return (node.lineno, node.col_offset) == self._position

    @property
    def enclosing_class(self) -> str | None:
        classes = [node.name for node in self.statements if isinstance(node, ast.ClassDef)]
        return classes[-1] if classes else None

    @property
    def enclosing_function(self) -> Function | None:
        functions = [node for node in self.statements if isinstance(node, Function)]
        return functions[-1] if functions else None

    def is_excused(self) -> bool:
        """Whether the author silenced type checkers here, expects a failure, or asks first."""
        lines = self.project.lines(self.path)
        if any(_SILENCED.search(lines[number - 1]) for number in self.lines):
            return True
        for statement in self.statements:
            if isinstance(statement, ast.Try):
                guards = [handler.type for handler in statement.handlers if handler.type]
                pattern = _EXPECTS_FAILURE
            elif isinstance(statement, (ast.With, ast.AsyncWith)):
                guards = header_of(statement)
                pattern = _EXPECTS_FAILURE
            elif isinstance(statement, ast.If) and not self._is_within(statement.test):
                guards = [statement.test]
                pattern = _ASKS_FIRST
            else:
                continue
            if any(pattern.search(ast.unparse(guard)) for guard in guards):
                return True
        return any(re.search(r"[rR]aises\w*\(", lines[number - 1]) for number in self.lines)

    def fault(
        self, check: str, title: str, evidence: str, name: str, origin: Origin, line: int | None = None
    ) -> Fault:
        is_in_try = any(isinstance(node, ast.Try) and node.handlers for node in self.statements)
        return Fault(
            check=check,
            title=title,
            evidence=evidence,
            name=name,
            origin=origin,
            path=self.path,
            line=line or self.diagnostic.line,
            lines=self.lines,
            can_pass_unnoticed=is_in_try,
        )

    def _is_within(self, node: ast.stmt | ast.expr) -> bool:
        decorators: list[ast.expr] = getattr(node, "decorator_list", [])
        start = (decorators[0].lineno, 0) if decorators else (node.lineno, node.col_offset)
        return start <= self._position < (node.end_lineno or node.lineno, node.end_col_offset or 0)
