"""A new assertion that holds whatever the code does, or whose failure nobody hears."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.languages.python.checks.novelty import introduced
from reviewer.languages.python.checks.testing.claims import Claim, claims_in, is_literal, negated, sides
from reviewer.languages.python.checks.testing.stubs import Stub, stubs_in
from reviewer.languages.python.checks.testing.suite import (
    CATCHES_ASSERTIONS,
    Sighting,
    calls_in,
    dotted,
    gathered,
    is_test,
    last_name,
    quoted,
    suite_edits,
)
from reviewer.languages.python.edits import Function, Scope
from reviewer.model.results import Finding, Severity
from reviewer.reading.reading import Reading

_REPORTING = re.compile(r"print|print_exc|debug|info|warn|warning|error|exception")
_ABOUT_EQUALITY = re.compile(r"eq|hash|ident|compar|reflex|same|singleton|cach|order", re.IGNORECASE)
# A mock makes up any attribute, so these pass for assertions and are always true.
_MISSPELT = ("called_once", "called_once_with", "called_with", "not_called", "has_calls")


class _Hollow(NamedTuple):
    claim: Claim
    why: str
    severity: Severity


def check(reading: Reading) -> Iterable[Finding]:
    edits = [edit for edit in suite_edits(reading) if is_test(edit.new or edit.old)]
    sightings = (
        Sighting(
            edit, claim.node.lineno, severity, "Assertion cannot fail", f"has {quoted(claim.node)}, {why}"
        )
        for edit, (claim, why, severity) in introduced(edits, _hollow, lambda h: (h.claim.text, h.why))
    )
    return gathered("test-cannot-fail", sightings, lambda _: "What was it meant to check?")


def _hollow(test: Scope) -> Iterator[_Hollow]:
    claims = claims_in(test)
    if not claims or not isinstance(test, Function):
        return
    caught, stubs = set(_caught(test)), list(stubs_in(test))
    found: list[tuple[Claim, str]] = []
    for claim in claims:
        if claim.node in caught:
            found.append((claim, "whose failure the test itself catches and drops"))
        elif _is_always_true(claim.test, test.name):
            found.append((claim, "which is always true"))
        elif stubs and _checks_own_mock(claim, test, stubs):
            found.append((claim, "which compares a mock with the value that the test gave it"))
    for claim, why in found:
        alone = len(found) == len(claims)
        # `assert True` often just marks the end of a smoke test, or a branch that is allowed.
        marker = isinstance(claim.test, ast.Constant) and claim.node not in caught
        yield _Hollow(claim, why, ("medium" if alone else "low") if marker else "high" if alone else "medium")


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
    if compared := sides(test):
        left, relation, right = compared
        if isinstance(left, ast.Call) and dotted(left) == "len":
            return (relation, ast.unparse(right)) in ((ast.GtE, "0"), (ast.Gt, "-1"))
        same = relation in (ast.Eq, ast.Is, ast.GtE, ast.LtE) and ast.unparse(left) == ast.unparse(right)
        # Reading a property twice, or calling twice, can give two things.
        plain = isinstance(left, ast.Name) or (relation is not ast.Is and not calls_in(left))
        return same and (is_literal(left) or (plain and not _ABOUT_EQUALITY.search(name)))
    return last_name(test) in _MISSPELT and "mock" in dotted(test).lower()


def _caught(node: ast.AST) -> Iterator[ast.AST]:
    """Assertions under a handler that drops their failure. In a loop, such a handler is a retry."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.expr, Function, ast.While, ast.For, ast.AsyncFor)):
            continue
        if _drops_failures(child):
            for claim in claims_in(ast.Module(getattr(child, "body", []), [])):
                # What `pytest.fail` and `pytest.raises` throw is no `Exception`.
                if isinstance(claim.node, ast.Assert) or last_name(claim.node).startswith("assert"):
                    yield claim.node
        yield from _caught(child)


def _drops_failures(node: ast.AST) -> bool:
    if isinstance(node, ast.With):
        suppressing = [c for item in node.items for c in calls_in(item) if last_name(c) == "suppress"]
        return any(dotted(kind) in CATCHES_ASSERTIONS - {""} for call in suppressing for kind in call.args)
    for handler in node.handlers if isinstance(node, ast.Try) else ():
        if CATCHES_ASSERTIONS & {*map(dotted, getattr(handler.type, "elts", [handler.type]))}:
            return all(
                isinstance(step, (ast.Pass, ast.Return, ast.Import))
                or (
                    isinstance(step, ast.Expr)
                    and (is_literal(step.value) or _REPORTING.fullmatch(last_name(step.value)))
                )
                for step in handler.body
            )
    return False


def _checks_own_mock(claim: Claim, test: Function, stubs: list[Stub]) -> bool:
    compared = sides(claim.test)
    if not compared or compared[1] not in (ast.Eq, ast.Is):
        return False
    actual = compared[0]
    if isinstance(actual, ast.Name):
        sources = [
            n.value for n in ast.walk(test) if isinstance(n, ast.Assign) and dotted(n.targets[0]) == actual.id
        ]
        actual = sources[0] if len(sources) == 1 else actual
    call = actual.value if isinstance(actual, ast.Await) else actual
    return isinstance(call, ast.Call) and any(
        stub.answer and stub.answers(call) and ast.unparse(stub.answer) == ast.unparse(compared[2])
        for stub in stubs
    )
