"""The code of a Python test file that stands around its tests."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from reviewer.languages.python.edits import Function
from reviewer.languages.python.nodes import last_name, nodes_in
from reviewer.languages.python.tests.syntax import is_test

_SPECIAL_VARIABLES = ("pytest", "collect_ignore", "__test__")


def support_in(body: Sequence[ast.stmt], prefix: str = "") -> Iterator[tuple[str, ast.AST]]:
    """Yield all but tests, imports and docstrings, each with the dotted name of the classes around it."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            inner = f"{prefix}{node.name}."
            for part in (*node.decorator_list, *node.bases):
                yield inner, part
            yield from support_in(node.body, inner)
        elif isinstance(node, Function):
            if not is_test(node):
                yield prefix, node
        elif not isinstance(node, ast.Import | ast.ImportFrom) and not is_text(node):
            yield prefix, node


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def acts_unasked(node: ast.AST) -> bool:
    if isinstance(node, Function):
        is_automatic = any("autouse" in ast.unparse(decorator) for decorator in node.decorator_list)
        return is_automatic or node.name.startswith(("pytest_", "setup", "setUp"))
    if isinstance(node, ast.Assign):
        return any(
            not isinstance(to, ast.Name) or to.id.startswith(_SPECIAL_VARIABLES) for to in node.targets
        )
    return not isinstance(node, ast.AnnAssign | ast.Attribute | ast.Name | ast.Pass)


def marks_in(roots: Iterable[ast.AST]) -> frozenset[str]:
    marks = set()
    for root in roots:
        for node in nodes_in(root):
            if isinstance(node, ast.Attribute) and last_name(node.value) == "mark":
                marks.add(node.attr)
    return frozenset(marks)
