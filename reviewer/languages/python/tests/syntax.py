"""Small questions about the syntax of pytest's and unittest's tests."""

import ast

from reviewer.languages.python.edits import Function, Scope
from reviewer.languages.python.nodes import argument, last_name, nodes_in
from reviewer.model.test_records import Mentions

CATCHES_ASSERTIONS = {"", "Exception", "BaseException", "AssertionError"}
# The name and position of the argument in which a decorator takes its cases.
_CASES_ARGUMENT = {"parametrize": ("argvalues", 1), "expand": ("input", 0), "fixture": ("params", None)}
_LITERAL_PARTS = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.UnaryOp, ast.USub, ast.Load)


def is_test(node: Scope | None) -> bool:
    if not isinstance(node, Function) or not node.name.startswith("test"):
        return False
    return not any(last_name(decorator) == "fixture" for decorator in node.decorator_list)


def is_literal(node: ast.expr) -> bool:
    return all(isinstance(part, _LITERAL_PARTS) for part in ast.walk(node))


def string_in(node: ast.AST | None) -> str | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return None


def elements_of(node: ast.expr) -> list[ast.expr]:
    """Return the elements of a list, tuple or set. Anything else is its own one element."""
    return node.elts if isinstance(node, ast.List | ast.Tuple | ast.Set) else [node]


def decorators_of(scope: Scope) -> list[ast.expr]:
    return [] if isinstance(scope, ast.Module) else scope.decorator_list


def assignments_in(node: ast.AST) -> list[ast.Assign]:
    return [found for found in nodes_in(node) if isinstance(found, ast.Assign)]


def case_tables(scope: Scope) -> list[ast.expr]:
    """Return what each parametrizing decorator gives as its cases."""
    tables = []
    for decorator in decorators_of(scope):
        if isinstance(decorator, ast.Call) and last_name(decorator) in _CASES_ARGUMENT:
            table = argument(decorator, *_CASES_ARGUMENT[last_name(decorator)])
            if table:
                tables.append(table)
    return tables


def is_written_out(table: ast.expr) -> bool:
    if not isinstance(table, ast.List | ast.Tuple):
        return False
    return not any(isinstance(row, ast.Starred) for row in table.elts)


def written_cases(scope: Scope) -> list[ast.expr]:
    cases = []
    for table in filter(is_written_out, case_tables(scope)):
        cases += elements_of(table)
    return cases


def case_text(case: ast.expr) -> str:
    """Spell a case's values, the same with or without `pytest.param`."""
    values = [case]
    if isinstance(case, ast.Call) and last_name(case) == "param":
        values = case.args
    elif isinstance(case, ast.Tuple):
        values = case.elts
    return ", ".join(map(ast.unparse, values))


def mentions_in(*roots: ast.AST) -> Mentions:
    names = set()
    strings = set()
    for root in roots:
        for node in nodes_in(root):
            if isinstance(node, ast.Name):
                names.add(node.id)
            elif isinstance(node, ast.Attribute):
                names.add(node.attr)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                strings.add(node.value)
            elif isinstance(node, ast.keyword) and node.arg:
                names.add(node.arg)
            elif isinstance(node, ast.alias):
                names.add(node.name)
    return Mentions(frozenset(names), frozenset(strings))
