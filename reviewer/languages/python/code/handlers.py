"""Python's broad `except` clauses and `suppress` blocks, as records."""

import ast
from collections.abc import Iterator, Sequence
from typing import Literal

from reviewer.languages.python.edits import Scope, children_of, own_nodes
from reviewer.languages.python.nodes import first_line, nodes_in, nodes_under, underlying_name
from reviewer.model.code_records import Attempt, Handler, Response

_BROAD = {"Exception", "BaseException"}
_Try = ast.Try | ast.TryStar
_Assignment = ast.Assign | ast.AnnAssign


def read_handlers(owner: str, scope: Scope) -> Iterator[Handler]:
    blocks = [node for node in own_nodes(scope) if isinstance(node, (_Try, ast.With))]
    tries = [block for block in blocks if not isinstance(block, ast.With)]
    for block in blocks:
        for label, clause in _broad_clauses(block):
            ending = _ending_around(block, tries)
            yield Handler(
                owner=owner,
                line=clause.lineno,
                end_line=clause.end_lineno or clause.lineno,
                label=label,
                attempt=_attempt(block.body),
                response=_response(clause)
                if isinstance(clause, ast.ExceptHandler)
                else Response(key=("pass",)),
                is_unwinding=isinstance(ending, ast.Raise) or _is_in_finally(block, tries),
                outer_last_call=_main_call(ending),
            )


def _broad_clauses(block: _Try | ast.With) -> Iterator[tuple[str, ast.ExceptHandler | ast.With]]:
    if isinstance(block, ast.With):
        for item in block.items:
            call = item.context_expr
            if isinstance(call, ast.Call) and underlying_name(call) == "suppress" and _broad_among(call.args):
                yield first_line(call), block
        return
    for clause in block.handlers:
        if clause.type is None:
            yield "bare `except`", clause
            continue
        broad = _broad_among(clause.type.elts if isinstance(clause.type, ast.Tuple) else [clause.type])
        if broad:
            yield f"`except {min(broad)}`", clause


def _broad_among(types: Sequence[ast.expr]) -> set[str]:
    return _BROAD.intersection(map(underlying_name, types))


def _is_in_finally(block: ast.stmt, tries: list[_Try]) -> bool:
    return any(block in nodes_under(outer.finalbody) for outer in tries)


def _ending_around(block: ast.stmt, tries: list[_Try]) -> ast.stmt | None:
    """Return the last statement of the outermost `except` clause that holds this block."""
    for outer in tries:
        for clause in outer.handlers:
            if block in nodes_in(clause):
                return clause.body[-1]
    return None


def _attempt(statements: list[ast.stmt]) -> Attempt:
    nodes = nodes_under(statements)
    return Attempt(
        line=statements[0].lineno,
        key=tuple(map(ast.unparse, statements)),
        gist=first_line(_gist(nodes)),
        statement_count=len(statements),
        calls=tuple(underlying_name(node) for node in nodes if isinstance(node, ast.Call)),
        main_calls=tuple(filter(None, map(_main_call, nodes))),
        actions=_actions(nodes),
        has_loop=any(isinstance(node, ast.For | ast.AsyncFor | ast.While) for node in nodes),
        probing=_probing(statements),
    )


def _gist(nodes: list[ast.AST]) -> ast.stmt:
    """Return the first plain statement that calls something, or else the first."""
    plain = [node for node in nodes if isinstance(node, ast.stmt) and not hasattr(node, "body")]
    plain.sort(key=lambda statement: statement.lineno)
    for statement in plain:
        if any(isinstance(node, ast.Call) for node in nodes_in(statement)):
            return statement
    return plain[0]


def _probing(statements: list[ast.stmt]) -> Literal["none", "some", "all"]:
    imports = [statement for statement in statements if isinstance(statement, (ast.Import, ast.ImportFrom))]
    if imports == statements:
        return "all"
    return "some" if imports else "none"


def _main_call(statement: ast.AST | None) -> str:
    """Name the call that a statement makes, assigns or returns."""
    if not isinstance(statement, (ast.Expr, ast.Return, _Assignment)):
        return ""
    value = statement.value
    if isinstance(value, ast.Await):
        value = value.value
    return underlying_name(value) if isinstance(value, ast.Call) else ""


def _actions(nodes: list[ast.AST]) -> tuple[str, ...]:
    names = [_main_call(node) for node in nodes if isinstance(node, ast.Expr)]
    return tuple(filter(None, names))


def _response(clause: ast.ExceptHandler) -> Response:
    calls = []
    error_uses = []
    for node, calls_around in _with_calls_around(clause.body):
        if isinstance(node, ast.Call) and not calls_around:
            calls.append(underlying_name(node))
        elif isinstance(node, ast.Name) and node.id == clause.name:
            error_uses.append(calls_around)
    nodes = nodes_under(clause.body)
    last = clause.body[-1]
    return Response(
        key=tuple(map(ast.unparse, clause.body)),
        raises=any(isinstance(node, (ast.Raise, ast.Assert)) for node in nodes),
        calls=tuple(calls),
        actions=_actions(nodes),
        error_uses=tuple(error_uses),
        assigns=any(isinstance(node, _Assignment) for node in nodes),
        returns_value=isinstance(last, ast.Return) and last.value is not None,
        returns_variable=isinstance(last, ast.Return) and _is_variable(last.value),
        returned_call=_main_call(last) if isinstance(last, ast.Return) else "",
        fallback=first_line(last) if isinstance(last, (ast.Return, _Assignment)) else "",
    )


def _is_variable(value: ast.expr | None) -> bool:
    while isinstance(value, ast.Attribute):
        value = value.value
    return isinstance(value, ast.Name)


def _with_calls_around(statements: list[ast.stmt]) -> Iterator[tuple[ast.AST, tuple[str, ...]]]:
    pending: list[tuple[ast.AST, tuple[str, ...]]] = [(statement, ()) for statement in statements]
    while pending:
        node, calls = pending.pop()
        yield node, calls
        if isinstance(node, ast.Call):
            calls = (*calls, underlying_name(node))
        pending += [(child, calls) for child in children_of(node)]
