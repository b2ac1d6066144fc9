"""The faults that can be planted in one statement, those that tell most about the tests first."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.languages.python.edits import children_of
from reviewer.languages.python.mutants import trivia
from reviewer.languages.python.mutants.source import Placed, Source
from reviewer.languages.python.nodes import header_of, names_in

_OPPOSITES = {ast.Add: "-", ast.Sub: "+", ast.Mult: "/", ast.Div: "*"}
_NEEDS_PARENTHESES = (ast.BoolOp, ast.IfExp, ast.Lambda, ast.NamedExpr, ast.Yield, ast.YieldFrom)
_ATOMS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Constant)


class Fault(NamedTuple):
    node: ast.stmt | ast.expr
    # None deletes the statement.
    replacement: str | None
    # The part that the fault puts to the test. The change must have written it.
    target: Placed
    is_hint: bool = False


class Context(NamedTuple):
    """What is known of the code around a statement."""

    bound_names: frozenset[str]
    # Dropping an assignment to one of these would keep a loop from ending.
    loop_names: frozenset[str]
    in_constructor: bool


def faults_in(statement: ast.stmt, context: Context, source: Source) -> Iterator[Fault]:
    nodes = _own_expressions(statement)
    for node in nodes:
        if isinstance(node, ast.BoolOp):
            yield from _without_an_operand(node, source)
    for condition in _conditions(statement, nodes):
        yield Fault(condition, _negated(condition, source), condition)
    if _can_be_deleted(statement, context):
        yield Fault(statement, None, statement)
    for node in nodes:
        if isinstance(node, ast.Call):
            yield from _without_a_keyword(node, source)
    for node in nodes:
        if isinstance(node, ast.BinOp) and type(node.op) in _OPPOSITES and not _is_on_text_or_lists(node):
            left = _as_atom(node.left, source)
            right = _as_atom(node.right, source)
            yield Fault(node, f"{left} {_OPPOSITES[type(node.op)]} {right}", node)
    if isinstance(statement, ast.Return) and statement.value and not trivia.is_empty(statement.value):
        yield Fault(statement.value, "None", statement.value)


def _own_expressions(statement: ast.stmt) -> list[ast.AST]:
    nodes: list[ast.AST] = [node for node in header_of(statement) if node is not _annotation_of(statement)]
    for node in nodes:
        # Pythons differ on the places inside an f-string.
        if not isinstance(node, ast.JoinedStr):
            nodes += children_of(node)
    return nodes


def _annotation_of(statement: ast.stmt) -> ast.expr | None:
    return statement.annotation if isinstance(statement, ast.AnnAssign) else None


def _without_an_operand(node: ast.BoolOp, source: Source) -> Iterator[Fault]:
    word = " and " if isinstance(node.op, ast.And) else " or "
    for operand in reversed(node.values):
        others = [other for other in node.values if other is not operand]
        later = node.values[node.values.index(operand) + 1 :]
        if not trivia.is_defensive(operand, later):
            rest = word.join(_as_operand(other, source) for other in others)
            # The other operands often imply this one.
            yield Fault(node, rest, operand, is_hint=True)


def _conditions(statement: ast.stmt, nodes: list[ast.AST]) -> Iterator[ast.expr]:
    if isinstance(statement, ast.If):
        yield statement.test
    for node in nodes:
        if isinstance(node, ast.IfExp):
            yield node.test
        elif isinstance(node, ast.comprehension):
            yield from node.ifs


def _negated(condition: ast.expr, source: Source) -> str:
    if isinstance(condition, ast.UnaryOp) and isinstance(condition.op, ast.Not):
        return _as_operand(condition.operand, source)
    return f"not {_as_atom(condition, source)}"


def _can_be_deleted(statement: ast.stmt, context: Context) -> bool:
    if isinstance(statement, ast.Expr):
        is_call = isinstance(statement.value, ast.Call | ast.Await)
        is_in_loop_condition = not context.loop_names.isdisjoint(names_in(statement))
        return is_call and not is_in_loop_condition and not trivia.is_tidying(statement.value)
    if not isinstance(statement, ast.Assign | ast.AugAssign) or trivia.is_tidying(statement.value):
        return False
    target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
    if isinstance(target, ast.Name):
        return target.id in context.bound_names and target.id not in context.loop_names
    if isinstance(target, ast.Attribute):
        return not context.in_constructor
    return isinstance(target, ast.Subscript)


def _without_a_keyword(call: ast.Call, source: Source) -> Iterator[Fault]:
    arguments: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    for keyword in reversed(call.keywords):
        if not trivia.is_trivial_keyword(keyword):
            kept = ", ".join(source.text_of(argument) for argument in arguments if argument is not keyword)
            yield Fault(call, f"{_as_atom(call.func, source)}({kept})", keyword)


def _is_on_text_or_lists(node: ast.BinOp) -> bool:
    for side in (node.left, node.right):
        if isinstance(side, ast.JoinedStr | ast.List | ast.Tuple | ast.ListComp):
            return True
        if isinstance(side, ast.Constant) and isinstance(side.value, str | bytes):
            return True
        if isinstance(side, ast.BinOp) and _is_on_text_or_lists(side):
            return True
    return False


def _as_operand(node: ast.expr, source: Source) -> str:
    text = source.text_of(node)
    return f"({text})" if isinstance(node, _NEEDS_PARENTHESES) else text


def _as_atom(node: ast.expr, source: Source) -> str:
    text = source.text_of(node)
    return text if isinstance(node, _ATOMS) else f"({text})"
