"""What a test's assertions require, as plain expressions, whether pytest's, unittest's or a mock's."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.languages.python.nodes import last_name, nodes_in
from reviewer.languages.python.tests.syntax import is_literal

_Operator = type[ast.cmpop]

_ASSERTING = re.compile(
    r"_?(assert|verify_|check_|expect_)"
    r"|(raises|Raises(Group|Exc)|warns|deprecated_call|fail|(no_)?(fn|re_)match_lines?)$"
)
_EQUAL = re.compile(r"(List|Dict|Set|Tuple|MultiLine|Sequence)Equal|Equals")
_UNITTEST_OPERATORS: dict[str, _Operator] = {
    "Equal": ast.Eq,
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
_OPPOSITES: dict[_Operator, _Operator] = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}
_MIRRORED: dict[_Operator, _Operator] = {
    ast.Eq: ast.Eq,
    ast.NotEq: ast.NotEq,
    ast.Lt: ast.Gt,
    ast.Gt: ast.Lt,
    ast.LtE: ast.GtE,
    ast.GtE: ast.LtE,
}


class Condition(NamedTuple):
    """`test` is what must hold, or the asserting call. `node` is what was written."""

    test: ast.expr
    node: ast.Assert | ast.Call

    @property
    def text(self) -> str:
        return ast.unparse(self.test)


class Sides(NamedTuple):
    left: ast.expr
    operator: _Operator
    right: ast.expr


def conditions_in(*roots: ast.AST) -> list[Condition]:
    """List what is asserted, in the order written. Each side of an `and` is a condition."""
    conditions = []
    for root in roots:
        for node in nodes_in(root):
            if isinstance(node, ast.Assert):
                conditions += [Condition(part, node) for part in _parts(node.test)]
            elif isinstance(node, ast.Call) and _ASSERTING.match(last_name(node)):
                conditions += [Condition(part, node) for part in _parts(_as_expression(node))]
    return sorted(conditions, key=lambda condition: condition.node.lineno)


def sides_of(test: ast.expr) -> Sides | None:
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        return Sides(test.left, type(test.ops[0]), test.comparators[0])
    return None


def negated(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return test.operand
    sides = sides_of(test)
    if sides and sides.operator in _OPPOSITES:
        return ast.Compare(sides.left, [_OPPOSITES[sides.operator]()], [sides.right])
    return ast.UnaryOp(ast.Not(), test)


def _parts(test: ast.expr) -> Iterator[ast.expr]:
    sides = sides_of(test)
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        for value in test.values:
            yield from _parts(value)
    elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        yield negated(test.operand)
    elif sides and sides.operator in _MIRRORED and is_literal(sides.left):
        yield ast.Compare(sides.right, [_MIRRORED[sides.operator]()], [sides.left])
    else:
        yield test


def _as_expression(call: ast.Call) -> ast.expr:
    kind = _EQUAL.sub("Equal", last_name(call).removeprefix("assert"))
    arguments = call.args
    if kind in ("IsNone", "IsNotNone"):
        arguments = [*arguments[:1], ast.Constant(None)]
    if kind in _UNITTEST_OPERATORS and len(arguments) > 1:
        return ast.Compare(arguments[0], [_UNITTEST_OPERATORS[kind]()], [arguments[1]])
    if kind == "True" and arguments:
        return arguments[0]
    if kind == "False" and arguments:
        return negated(arguments[0])
    if kind == "IsInstance":
        return ast.copy_location(ast.Call(ast.Name("isinstance"), arguments[:2], []), call)
    return call
