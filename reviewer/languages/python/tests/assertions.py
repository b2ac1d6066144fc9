"""A Python function's assertions, as records."""

import ast

from reviewer.languages.python.nodes import last_name, names_in, nodes_in, quoted
from reviewer.languages.python.tests.conditions import Condition, conditions_in
from reviewer.languages.python.tests.demands import demand_of
from reviewer.languages.python.tests.syntax import assignments_in, mentions_in
from reviewer.model.test_records import Assertion, Guard


def assertions_in(function: ast.AST) -> list[Assertion]:
    guards = _guards(function)
    assigned = [(names_in(node.targets[0]), node.value) for node in assignments_in(function)]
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
        )
        assertions.append(assertion)
    return assertions


def _guards(function: ast.AST) -> dict[ast.AST, Guard]:
    """Find the innermost `if` around each assertion."""
    guards: dict[ast.AST, Guard] = {}
    for fork in nodes_in(function):
        if not isinstance(fork, ast.If):
            continue
        body = conditions_in(*fork.body)
        orelse = conditions_in(*fork.orelse)
        for branch, other in ((body, orelse), (orelse, body)):
            otherwise = frozenset(condition.text for condition in other)
            for condition in branch:
                can_dodge = _can_dodge(fork, condition)
                guards[condition.node] = Guard(fork.lineno, quoted(fork.test), can_dodge, otherwise)
    return guards


def _can_dodge(fork: ast.If, condition: Condition) -> bool:
    shared = names_in(fork.test) & names_in(condition.test)
    return not fork.orelse and bool(shared - {"self"})
