"""The statements of a Python file that tests are expected to run."""

import ast
import re
from collections.abc import Iterator, Sequence

from reviewer.languages.python.nodes import blocks_of, header_of
from reviewer.languages.python.parse import parse
from reviewer.languages.python.reader import decode
from reviewer.runners.record import Statement

# On the line that opens a block, these leave the whole block out.
_NOT_FOR_TESTS = re.compile(
    r"#\s*(?i:pragma[:\s]?\s*no\s*cover)"
    r"|if __name__ == .__main__.:"
    r"|if [\w.]*TYPE_CHECKING:"
    r"|if .*\b(sys\.version_info|sys\.platform|os\.name)\b"
    r"|raise NotImplementedError"
    r"|assert_never\("
)
# By name, since `ast` has no `TypeAlias` before 3.12.
_DECLARATIONS = {
    *("Import", "ImportFrom", "Global", "Nonlocal", "Pass"),
    *("FunctionDef", "AsyncFunctionDef", "ClassDef", "TypeAlias"),
}


def statements_for_tests(source: bytes) -> list[Statement]:
    """Raises only `Unmeasurable`."""
    text = decode(source)
    statements = []
    for node in _expected_to_run(parse(text).body, text.split("\n")):
        # What a compound statement holds is listed apart.
        last_line = (
            max(map(_end_of, header_of(node)), default=node.lineno) if blocks_of(node) else _end_of(node)
        )
        statements.append(Statement(node.lineno, last_line, node.col_offset))
    return statements


def _expected_to_run(block: Sequence[ast.stmt], lines: list[str]) -> Iterator[ast.stmt]:
    for node in block:
        blocks = blocks_of(node)
        own_end = max(node.lineno, blocks[0][0].lineno - 1) if blocks else _end_of(node)
        if _does_something(node) and not _is_excluded(lines[node.lineno - 1 : own_end]):
            yield node
        header_start = _start_of(node)
        for inner in blocks:
            if not _is_excluded(lines[header_start - 1 : _start_of(inner[0]) - 1]):
                yield from _expected_to_run(inner, lines)
            header_start = _end_of(inner[-1]) + 1


def _does_something(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        return not isinstance(node.value, ast.Constant)
    if isinstance(node, ast.AnnAssign):
        return node.value is not None
    return type(node).__name__ not in _DECLARATIONS


def _is_excluded(lines: Sequence[str]) -> bool:
    return any(_NOT_FOR_TESTS.search(line) for line in lines if not line.lstrip().startswith("#"))


def _start_of(node: ast.stmt) -> int:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return decorators[0].lineno if decorators else node.lineno


def _end_of(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno
