"""The ways in which a Python test is kept from running, or from counting."""

import ast
import re
from collections.abc import Iterator, Sequence

from reviewer.languages.python.edits import Function, Scope
from reviewer.languages.python.nodes import argument, dotted, last_name, names_in, quoted
from reviewer.languages.python.tests.conditions import conditions_in
from reviewer.languages.python.tests.results import ENVIRONMENT, results_read_by
from reviewer.languages.python.tests.syntax import (
    CATCHES_ASSERTIONS,
    case_text,
    decorators_of,
    elements_of,
    written_cases,
)
from reviewer.model.test_records import Skip, When
from reviewer.prose import code

_MARKS = ("skip", "skipif", "xfail", "skipIf", "skipUnless", "expectedFailure")
_CALLS = ("pytest.skip", "pytest.xfail", "skip", "xfail", "self.skipTest")
_CI = re.compile(
    r"(os\.)?(getenv|environ\.get)\('(CI|GITHUB_ACTIONS)'[^()]*\)( == '\w+'| is not None)?"
    r"|'CI' in os\.environ"
)


def skips_in(scope: Scope) -> Iterator[Skip]:
    """Find the skips of a function, a class or a module, without those of the definitions in it."""
    marks = list(decorators_of(scope))
    for statement in scope.body:
        if not isinstance(statement, ast.Assign):
            continue
        target = dotted(statement.targets[0])
        if target == "pytestmark":
            marks += elements_of(statement.value)
        elif target == "__test__" and ast.unparse(statement.value) == "False":
            yield Skip(statement.lineno, quoted(statement), "always")
    yield from _marked(marks)
    for case in written_cases(scope):
        case_marks = argument(case, "marks") if isinstance(case, ast.Call) else None
        if case_marks:
            key = case_text(case)
            for skip in _marked(elements_of(case_marks)):
                yield skip._replace(shown=f"{skip.shown} on the case {code(key, 80)}", case=key)
    yield from _in_block(scope, scope.body, "always", "")


def _marked(marks: Sequence[ast.expr]) -> Iterator[Skip]:
    for mark in marks:
        name = last_name(mark)
        if name not in _MARKS:
            continue
        condition = argument(mark, "condition", 0) if isinstance(mark, ast.Call) and name != "skip" else None
        when = when_skipped(condition, skips_if=name != "skipUnless") if condition else "always"
        if when:
            yield Skip(mark.lineno, quoted(mark), when)


def when_skipped(condition: ast.expr, *, skips_if: bool) -> When | None:
    """Say when a condition skips. None if that depends on the environment."""
    if isinstance(condition, ast.Constant) and not isinstance(condition.value, str):
        return "always" if bool(condition.value) == skips_if else None
    return "in CI" if skips_if and _CI.fullmatch(ast.unparse(condition)) else None


def _in_block(scope: Scope, block: Sequence[ast.stmt], when: When, clause: str) -> Iterator[Skip]:
    """Find the statements that skip. `clause` words the condition that the block runs under."""
    for statement in block:
        if _is_skip(statement) or _is_early_return(statement, scope, when):
            yield Skip(statement.lineno, quoted(statement) + clause, when)
        elif isinstance(statement, ast.If):
            yield from _in_branches(scope, statement, when)
        elif isinstance(statement, ast.Try):
            yield from _in_block(scope, statement.body, when, clause)
            for handler in statement.handlers:
                if _hides_failure(handler, statement.body):
                    yield from _in_block(scope, handler.body, "on the result", " for when it raises")
        elif isinstance(statement, ast.With | ast.AsyncWith | ast.For | ast.AsyncFor):
            yield from _in_block(scope, statement.body, when, clause)


def _in_branches(scope: Scope, fork: ast.If, outer: When) -> Iterator[Skip]:
    clause = f" if {quoted(fork.test)}"
    if _is_about_result(fork.test, scope):
        yield from _in_block(scope, fork.body, "on the result", clause)
        opposite = ast.UnaryOp(ast.Not(), fork.test)
        yield from _in_block(scope, fork.orelse, "on the result", f" if {quoted(opposite)}")
        return
    when = when_skipped(fork.test, skips_if=True)
    if when:
        yield from _in_block(scope, fork.body, outer if when == "always" else when, clause)


def _is_skip(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Raise):
        return statement.exc is not None and last_name(statement.exc) == "SkipTest"
    return isinstance(statement, ast.Expr) and dotted(statement.value) in _CALLS


def _is_early_return(statement: ast.stmt, scope: Scope, when: When) -> bool:
    if not isinstance(statement, ast.Return) or when == "in CI":
        return False
    lines = [condition.node.lineno for condition in conditions_in(scope)]
    if when == "always":
        return any(line > statement.lineno for line in lines)
    # After an assertion, the test has had its say. With a value, it reports to a caller.
    return statement.value is None and min(lines, default=0) > statement.lineno


def _hides_failure(handler: ast.ExceptHandler, tried: Sequence[ast.stmt]) -> bool:
    if handler.type and CATCHES_ASSERTIONS.isdisjoint(map(last_name, elements_of(handler.type))):
        return False
    probes_environment = any(ENVIRONMENT.search(ast.unparse(statement)) for statement in tried)
    return bool(conditions_in(*tried)) or not probes_environment


def _is_about_result(test: ast.expr, scope: Scope) -> bool:
    """Whether an `if` looks at a value that the test computed, and then asserts on."""
    if not isinstance(scope, Function):
        return False
    asserted = set()
    for condition in conditions_in(scope):
        asserted |= names_in(condition.test)
    return bool(asserted & results_read_by(test, scope))
