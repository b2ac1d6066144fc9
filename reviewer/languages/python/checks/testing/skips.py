"""The ways in which a test is kept from running, or from counting."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from reviewer.languages.python.checks.testing.claims import claims_in
from reviewer.languages.python.checks.testing.suite import (
    CATCHES_ASSERTIONS,
    argument,
    calls_in,
    case_lists,
    case_text,
    dotted,
    last_name,
    names_in,
)
from reviewer.languages.python.edits import Function, Scope

When = Literal["always", "in CI", "on the result", "on the setting"]

_MARKS = ("skip", "skipif", "xfail", "skipIf", "skipUnless", "expectedFailure")
_CALLS = ("pytest.skip", "pytest.xfail", "skip", "xfail", "self.skipTest")
_CI = re.compile(
    r"(os\.)?(getenv|environ\.get)\('(CI|GITHUB_ACTIONS)'[^()]*\)( == '\w+'| is not None)?"
    r"|'CI' in os\.environ"
)
_SETTING = re.compile(
    r"platform|environ|getenv|version|which|find_spec|import|avail|install|support|sys\.|\bos\.|getoption"
    r"|api_?key|credential|symlink|docker|network|connect",
    re.IGNORECASE,
)


class Skip(NamedTuple):
    node: ast.expr | ast.stmt
    when: When
    case: str = ""
    condition: ast.AST | None = None


def skips_in(scope: Scope) -> Iterator[Skip]:
    marks: list[ast.expr] = list(getattr(scope, "decorator_list", ()))
    for statement in scope.body:
        if isinstance(statement, ast.Assign):
            target = dotted(statement.targets[0])
            if target == "pytestmark":
                marks += getattr(statement.value, "elts", [statement.value])
            elif target == "__test__" and ast.unparse(statement.value) == "False":
                yield Skip(statement, "always")
    yield from _marked(marks)
    for cases in case_lists(scope):
        for case in cases or ():
            if isinstance(case, ast.Call) and (given := argument(case, "marks")):
                yield from _marked(getattr(given, "elts", [given]), case_text(case))
    yield from _imperative(scope, scope.body, "always", None)


def never_runs(scope: Scope) -> bool:
    return any(skip.when == "always" and not skip.case for skip in skips_in(scope))


def _marked(marks: Sequence[ast.expr], case: str = "") -> Iterator[Skip]:
    for mark in marks:
        name = last_name(mark)
        if name not in _MARKS:
            continue
        condition = argument(mark, "condition", 0) if isinstance(mark, ast.Call) and name != "skip" else None
        yield Skip(mark, _when(condition, name != "skipUnless") if condition else "always", case)


def _when(condition: ast.expr, skips_if: bool) -> When:
    if isinstance(condition, ast.Constant) and not isinstance(condition.value, str):
        return "always" if bool(condition.value) == skips_if else "on the setting"
    return "in CI" if skips_if and _CI.fullmatch(ast.unparse(condition)) else "on the setting"


def _imperative(scope: Scope, block: list[ast.stmt], when: When, condition: ast.AST | None) -> Iterator[Skip]:
    for statement in block:
        if _is_skip(statement):
            yield Skip(statement, when, condition=condition)
        elif isinstance(statement, ast.Return) and when == "always":
            if any(claim.node.lineno > statement.lineno for claim in claims_in(scope)):
                yield Skip(statement, when)
        elif isinstance(statement, ast.If):
            inner = "on the result" if _is_result(statement.test, scope) else _when(statement.test, True)
            inner = when if when == "on the setting" or inner == "always" else inner
            yield from _imperative(scope, statement.body, inner, statement.test)
            other: When = inner if inner == "on the result" else "on the setting"
            yield from _imperative(scope, statement.orelse, other, ast.UnaryOp(ast.Not(), statement.test))
        elif isinstance(statement, ast.Try):
            yield from _imperative(scope, statement.body, when, condition)
            tried = ast.Module(statement.body, [])
            for handler in statement.handlers:
                caught = {*map(last_name, getattr(handler.type, "elts", [handler.type]))}
                probing = not claims_in(tried) and _SETTING.search(ast.unparse(tried))
                hides = when != "on the setting" and caught & CATCHES_ASSERTIONS and not probing
                yield from _imperative(
                    scope, handler.body, "on the result" if hides else "on the setting", handler
                )
        elif isinstance(statement, (ast.With, ast.AsyncWith, ast.For, ast.AsyncFor)):
            yield from _imperative(scope, statement.body, when, condition)


def _is_skip(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Raise):
        return statement.exc is not None and last_name(statement.exc) == "SkipTest"
    return isinstance(statement, ast.Expr) and dotted(statement.value) in _CALLS


def _is_result(condition: ast.expr, scope: Scope) -> bool:
    """Whether the condition looks at a value that the test computed, and then asserts on."""
    if not isinstance(scope, Function) or _SETTING.search(ast.unparse(condition)):
        return False
    asserted = {name for claim in claims_in(scope) for name in names_in(claim.test)} - {"self"}
    return any(
        isinstance(node, ast.Assign)
        and names_in(node.targets[0]) & names_in(condition) & asserted
        and any(not _SETTING.search(dotted(call)) for call in calls_in(node.value)[:1])
        for node in ast.walk(scope)
    )
