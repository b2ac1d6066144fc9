"""A Python function's assertions, as records."""

import ast

from reviewer.languages.python.nodes import last_name, names_in, nodes_in, nodes_under, quoted
from reviewer.languages.python.tests.conditions import Condition, conditions_in
from reviewer.languages.python.tests.demands import demand_of
from reviewer.languages.python.tests.results import results_read_by
from reviewer.languages.python.tests.syntax import assignments_in, mentions_in
from reviewer.model.test_records import Assertion, Guard


def assertions_in(function: ast.AST) -> list[Assertion]:
    guards = _guards(function)
    assigned = [(names_in(node.targets[0]), node.value) for node in assignments_in(function)]
    handlers = [node for node in nodes_in(function) if isinstance(node, ast.ExceptHandler)]
    in_handlers = set(nodes_under(handlers))
    assertions = []
    for condition in conditions_in(function):
        node = condition.node
        names = names_in(condition.test)
        sources = [value for targets, value in assigned if targets & names]
        assertion = Assertion(
            line=node.lineno,
            shown=quoted(node.test if isinstance(node, ast.Assert) else node),
            key=condition.text,
            demand=demand_of(condition),
            function=last_name(node) if condition.test is node else "",
            mentions=mentions_in(condition.test),
            sources=mentions_in(*sources),
            guard=guards.get(node),
            restates_error=node in in_handlers and _fails_outright(condition),
        )
        assertions.append(assertion)
    return assertions


def _guards(function: ast.AST) -> dict[ast.AST, Guard]:
    """Find the innermost `if` around each assertion."""
    guards: dict[ast.AST, Guard] = {}
    on_result: set[ast.AST] = set()
    for fork in nodes_in(function):
        if not isinstance(fork, ast.If):
            continue
        if _lets_result_pass(fork, function):
            on_result.update(nodes_in(fork))
        body = conditions_in(*fork.body)
        orelse = conditions_in(*fork.orelse)
        for branch, other in ((body, orelse), (orelse, body)):
            otherwise = frozenset(condition.text for condition in other)
            for condition in branch:
                guards[condition.node] = Guard(
                    line=fork.lineno,
                    shown=quoted(fork.test),
                    can_dodge=_can_dodge(fork, condition),
                    otherwise=otherwise,
                    is_on_result=fork in on_result and not _fails_outright(condition),
                )
    return guards


def _lets_result_pass(fork: ast.If, function: ast.AST) -> bool:
    """Whether an `if` reads a result, and does nothing otherwise. In a loop, it only picks items."""
    if not all(map(_does_nothing, fork.orelse)) or not results_read_by(fork.test, function):
        return False
    for outer in nodes_in(function):
        if isinstance(outer, ast.For | ast.AsyncFor | ast.While) and fork in nodes_in(outer):
            return False
    return True


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return last_name(statement.value) == "print"
    return isinstance(statement, ast.Pass)


def _fails_outright(condition: Condition) -> bool:
    """Whether the `if` or `except` around it is the real assertion."""
    return isinstance(condition.test, ast.Constant) or last_name(condition.test) == "fail"


def _can_dodge(fork: ast.If, condition: Condition) -> bool:
    shared = names_in(fork.test) & names_in(condition.test)
    return not fork.orelse and bool(shared - {"self"})
