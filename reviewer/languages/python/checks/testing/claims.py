"""A test's assertions in one form, whether pytest's, unittest's or a mock's."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from reviewer.languages.python.checks.testing.suite import last_name, nodes_in, quoted

_OPERATORS: dict[str, type[ast.cmpop]] = {
    **dict.fromkeys(("Equal", "Equals", "ListEqual", "DictEqual", "SetEqual", "TupleEqual"), ast.Eq),
    **dict.fromkeys(("MultiLineEqual", "SequenceEqual"), ast.Eq),
    "NotEqual": ast.NotEq,
    "Is": ast.Is,
    "IsNot": ast.IsNot,
    "In": ast.In,
    "NotIn": ast.NotIn,
    "Greater": ast.Gt,
    "GreaterEqual": ast.GtE,
    "Less": ast.Lt,
    "LessEqual": ast.LtE,
    "IsNone": ast.Is,
    "IsNotNone": ast.IsNot,
}
OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    one: other
    for pair in ((ast.Eq, ast.NotEq), (ast.Is, ast.IsNot), (ast.In, ast.NotIn))
    for one, other in (pair, pair[::-1])
}
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Eq: ast.Eq,
    ast.NotEq: ast.NotEq,
    ast.Lt: ast.Gt,
    ast.Gt: ast.Lt,
    ast.LtE: ast.GtE,
    ast.GtE: ast.LtE,
}
_ASSERTING = re.compile(r"_?(assert|verify_|check_|expect_)|(raises|warns|fail|(no_)?(fn|re_)match_lines?)$")


class Claim(NamedTuple):
    """`test` is what must hold, or the asserting call. `node` is what was written."""

    test: ast.expr
    node: ast.Assert | ast.Call
    text: str


@lru_cache(maxsize=4096)
def claims_in(scope: ast.AST | None) -> list[Claim]:
    """In the order written. Each side of an `and` is a claim."""
    claims = []
    for node in nodes_in(scope) if scope else ():
        if isinstance(node, ast.Assert) or (isinstance(node, ast.Call) and _ASSERTING.match(last_name(node))):
            test = node.test if isinstance(node, ast.Assert) else _as_expression(node)
            claims += [Claim(part, node, ast.unparse(part)) for part in _parts(test)]
    return sorted(claims, key=lambda claim: claim.node.lineno)


def shown(claim: Claim) -> str:
    return quoted(claim.node.test if isinstance(claim.node, ast.Assert) else claim.node)


def sides(test: ast.expr) -> tuple[ast.expr, type[ast.cmpop], ast.expr] | None:
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        return test.left, type(test.ops[0]), test.comparators[0]
    return None


def negated(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return test.operand
    if (compared := sides(test)) and compared[1] in OPPOSITES:
        return ast.Compare(compared[0], [OPPOSITES[compared[1]]()], [compared[2]])
    return ast.UnaryOp(ast.Not(), test)


def is_literal(node: ast.expr) -> bool:
    plain = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.UnaryOp, ast.USub, ast.Load)
    return all(isinstance(part, plain) for part in ast.walk(node))


def _parts(test: ast.expr) -> Iterator[ast.expr]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        for value in test.values:
            yield from _parts(value)
    elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        yield negated(test.operand)
    elif (compared := sides(test)) and compared[1] in _MIRRORED and is_literal(compared[0]):
        yield ast.Compare(compared[2], [_MIRRORED[compared[1]]()], [compared[0]])
    else:
        yield test


def _as_expression(call: ast.Call) -> ast.expr:
    kind, arguments = last_name(call).removeprefix("assert"), call.args
    if kind in ("IsNone", "IsNotNone"):
        arguments = [*arguments[:1], ast.Constant(None)]
    if kind in _OPERATORS and len(arguments) > 1:
        return ast.Compare(arguments[0], [_OPERATORS[kind]()], [arguments[1]])
    if kind in ("True", "False") and arguments:
        return arguments[0] if kind == "True" else negated(arguments[0])
    if kind == "IsInstance":
        return ast.Call(ast.Name("isinstance"), arguments[:2], [])
    return call
