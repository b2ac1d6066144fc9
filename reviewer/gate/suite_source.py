"""What a Python file of a test suite defines, and what each test checks."""

import ast
import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_EXACT_CALLS = ("raises", "warns", "assertRaises", "assertEqual", "assertListEqual", "assertDictEqual")


class Definition(NamedTuple):
    line: int
    # Without its name, so that a renamed test is the same test.
    code: str
    checks: int
    exact_checks: int
    calls: frozenset[str]
    marks: frozenset[str]


class SuiteFile(NamedTuple):
    tests: dict[str, Definition]
    # Every other statement but imports, and whether it takes effect without being named by a test.
    support: dict[str, bool]
    # The markers that those statements name, as `pytestmark` and a class's decorators do.
    marks: set[str]


def parse(content: bytes) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(content)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def read_suite_file(content: bytes | None) -> SuiteFile | None:
    tree = parse(content or b"")
    if tree is None:
        return None
    found = SuiteFile({}, {}, set())
    try:
        for prefix, node in _statements(tree.body, ""):
            if isinstance(node, _Function) and node.name.startswith("test") and not _is_fixture(node):
                found.tests[prefix + node.name] = _definition(node)
            elif not isinstance(node, ast.Import | ast.ImportFrom) and not _is_text(node):
                found.support[prefix + ast.dump(node)] = _acts_unasked(node)
                found.marks.update(_marks([node]))
    except RecursionError:
        return None
    return found


def _statements(body: Sequence[ast.stmt], prefix: str) -> Iterator[tuple[str, ast.AST]]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            inner = f"{prefix}{node.name}."
            yield from ((inner, part) for part in (*node.decorator_list, *node.bases))
            yield from _statements(node.body, inner)
        else:
            yield prefix, node


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_fixture(node: _Function) -> bool:
    return any("fixture" in ast.unparse(mark).partition("(")[0].split(".") for mark in node.decorator_list)


def _marks(nodes: Sequence[ast.AST]) -> frozenset[str]:
    parts = (part for node in nodes for part in ast.walk(node) if isinstance(part, ast.Attribute))
    return frozenset(p.attr for p in parts if "mark" in (getattr(p.value, key, "") for key in ("attr", "id")))


def _acts_unasked(node: ast.AST) -> bool:
    if isinstance(node, _Function):
        automatic = any("autouse" in ast.unparse(decorator) for decorator in node.decorator_list)
        return automatic or node.name.startswith(("pytest_", "setup", "setUp"))
    if isinstance(node, ast.Assign):
        special = ("pytest", "collect_ignore", "__test__")
        return any(not isinstance(to, ast.Name) or to.id.startswith(special) for to in node.targets)
    return not isinstance(node, ast.AnnAssign | ast.Attribute | ast.Name | ast.Pass)


def _definition(function: _Function) -> Definition:
    body = [statement for statement in function.body if not _is_text(statement)]
    nodes = [node for statement in body for node in ast.walk(statement)]
    calls = [
        node.func.attr if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "")
        for node in nodes
        if isinstance(node, ast.Call)
    ]
    checking = [name for name in calls if name.startswith("assert") or name in _EXACT_CALLS]
    asserted = [node.test for node in nodes if isinstance(node, ast.Assert)]
    exact = [
        node
        for test in asserted
        for node in ast.walk(test)
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.Is)
    ]
    arguments = [argument.arg for argument in function.args.args]
    return Definition(
        line=function.lineno,
        code=repr([arguments, *map(ast.dump, [*function.decorator_list, *body])]),
        checks=len(asserted) + len(checking),
        exact_checks=len(exact) + sum(name.startswith(_EXACT_CALLS) for name in checking),
        calls=frozenset(calls) - set(checking),
        marks=_marks(function.decorator_list),
    )
