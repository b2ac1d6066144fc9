"""A new assertion that holds whatever the code does, or whose failure nobody hears."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.languages.python.checks.novelty import introduced
from reviewer.languages.python.edits import Edit, Function, Scope, edits_in, own_nodes
from reviewer.languages.python.nodes import calls_in, dotted, last_name, quoted
from reviewer.languages.python.tests.conditions import Condition, Sides, conditions_in, negated, sides_of
from reviewer.languages.python.tests.stubs import Stub, stubs_in
from reviewer.languages.python.tests.syntax import (
    CATCHES_ASSERTIONS,
    assignments_in,
    elements_of,
    is_literal,
    is_test,
)
from reviewer.model.hit import Hit
from reviewer.model.results import Severity
from reviewer.model.rule import Rule, Subject, in_order
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.search import times_named

_RULE = Rule("test-cannot-fail", "Assertion cannot fail")
_CAUGHT = "whose failure the test itself catches and drops"
_EXIT_CODE = re.compile(r"\b(exit|SystemExit)\((?!0?\))")
_REPORTING = re.compile(r"print|print_exc|debug|info|warn|warning|error|exception")
_ABOUT_EQUALITY = re.compile(r"eq|hash|ident|compar|reflex|same|singleton|cach|order", re.IGNORECASE)
# A mock makes up any attribute, so these pass for assertions and are always true.
_MISSPELT = ("called_once", "called_once_with", "called_with", "not_called", "has_calls")


class _Hollow(NamedTuple):
    condition: Condition
    why: str
    severity: Severity


def check(reading: Reading) -> list[Hit]:
    edits = []
    for edit in edits_in(reading, "test"):
        if is_test(edit.new or edit.old) and not reading.roles.is_sample(edit.old_file.path):
            edits.append(edit)
    hits = []
    for edit, hollow in introduced(edits, _hollow, lambda hollow: (hollow.condition.text, hollow.why)):
        if hollow.why == _CAUGHT and _reports_to_its_script(edit, reading):
            continue
        node = hollow.condition.node
        subject = Subject(edit.name, code(edit.name))
        evidence = f"has {quoted(node)}, {hollow.why}"
        hits.append(_RULE.hit(edit.file.path, node.lineno, hollow.severity, subject, evidence))
    return in_order(hits)


def _reports_to_its_script(edit: Edit, reading: Reading) -> bool:
    """Whether a script outside the suite calls the test, and turns what it returns into an exit code."""
    text = edit.file.new.text
    is_called = times_named(edit.name.rpartition(".")[2], text) > 1
    returns_value = any(isinstance(node, ast.Return) and node.value for node in own_nodes(edit.new))
    if not is_called or not returns_value or not _EXIT_CODE.search(text):
        return False
    if {"test", "tests"}.isdisjoint(edit.file.path.split("/")):
        return True
    language = edit.file.source.language
    assert language
    return language.collection(reading, reading.change.head).file_exclusion(edit.file.path) is not None


def _hollow(test: Scope) -> Iterator[_Hollow]:
    conditions = conditions_in(test)
    if not conditions or not isinstance(test, Function):
        return
    caught = set(_caught(test))
    stubs = stubs_in(test)
    found: list[tuple[Condition, str]] = []
    for condition in conditions:
        if condition.node in caught:
            found.append((condition, _CAUGHT))
        elif _is_always_true(condition.test, test.name):
            found.append((condition, "which is always true"))
        elif stubs and _checks_own_mock(condition, test, stubs):
            found.append((condition, "which compares a mock with the value that the test gave it"))
    all_are_hollow = len(found) == len(conditions)
    for condition, why in found:
        # `assert True` often just marks the end of a smoke test, or a branch that is allowed.
        if isinstance(condition.test, ast.Constant) and condition.node not in caught:
            yield _Hollow(condition, why, "medium" if all_are_hollow else "low")
        else:
            yield _Hollow(condition, why, "high" if all_are_hollow else "medium")


def _is_always_true(test: ast.expr, name: str) -> bool:
    if isinstance(test, ast.Constant):
        return bool(test.value)
    if isinstance(test, ast.Tuple):
        return any(not isinstance(element, ast.Starred) for element in test.elts)
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return isinstance(test.operand, ast.Constant) and not test.operand.value
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
        texts = {ast.unparse(value) for value in test.values}
        return any(_is_always_true(v, name) or ast.unparse(negated(v)) in texts for v in test.values)
    if isinstance(test, ast.Call) and dotted(test) == "isinstance":
        return len(test.args) == 2 and dotted(test.args[1]) == "object"
    sides = sides_of(test)
    if sides:
        return _always_compares_true(sides, name)
    return last_name(test) in _MISSPELT and "mock" in dotted(test).lower()


def _always_compares_true(sides: Sides, test_name: str) -> bool:
    left, operator, right = sides
    if isinstance(left, ast.Call) and dotted(left) == "len":
        return (operator, ast.unparse(right)) in ((ast.GtE, "0"), (ast.Gt, "-1"))
    if operator not in (ast.Eq, ast.Is, ast.GtE, ast.LtE) or ast.unparse(left) != ast.unparse(right):
        return False
    # Reading a property twice, or calling twice, can give two things.
    is_stable = isinstance(left, ast.Name) or (operator is not ast.Is and not calls_in(left))
    return is_literal(left) or (is_stable and not _ABOUT_EQUALITY.search(test_name))


def _caught(node: ast.AST) -> Iterator[ast.AST]:
    """Assertions under a handler that drops their failure. In a loop, such a handler is a retry."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.expr, Function, ast.While, ast.For, ast.AsyncFor)):
            continue
        if _drops_failures(child):
            for condition in conditions_in(*getattr(child, "body", [])):
                # What `pytest.fail` and `pytest.raises` throw is no `Exception`.
                if isinstance(condition.node, ast.Assert) or last_name(condition.node).startswith("assert"):
                    yield condition.node
        yield from _caught(child)


def _drops_failures(node: ast.AST) -> bool:
    if isinstance(node, ast.With):
        return any(map(_suppresses_failures, node.items))
    if not isinstance(node, ast.Try):
        return False
    for handler in node.handlers:
        if not handler.type or CATCHES_ASSERTIONS.intersection(map(dotted, elements_of(handler.type))):
            return all(map(_does_nothing_but_report, handler.body))
    return False


def _suppresses_failures(item: ast.withitem) -> bool:
    kinds: set[str] = set()
    for call in calls_in(item):
        if last_name(call) == "suppress":
            kinds.update(map(dotted, call.args))
    return bool(kinds & (CATCHES_ASSERTIONS - {""}))


def _does_nothing_but_report(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return is_literal(statement.value) or bool(_REPORTING.fullmatch(last_name(statement.value)))
    return isinstance(statement, ast.Pass | ast.Return | ast.Import)


def _checks_own_mock(condition: Condition, test: Function, stubs: list[Stub]) -> bool:
    sides = sides_of(condition.test)
    if not sides or sides.operator not in (ast.Eq, ast.Is):
        return False
    actual = sides.left
    if isinstance(actual, ast.Name):
        sources = [node.value for node in assignments_in(test) if dotted(node.targets[0]) == actual.id]
        if len(sources) == 1:
            actual = sources[0]
    if isinstance(actual, ast.Await):
        actual = actual.value
    if not isinstance(actual, ast.Call):
        return False
    answers = [ast.unparse(stub.answer) for stub in stubs if stub.answer and stub.answers(actual)]
    return ast.unparse(sides.right) in answers
