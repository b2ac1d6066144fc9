"""Whether one assertion is another turned round, or another that accepts more."""

import ast
import operator
from typing import Any

from reviewer.languages.python.checks.testing.claims import Claim, is_literal, negated, sides
from reviewer.languages.python.checks.testing.suite import argument, calls_in, dotted, last_name

_BOUNDS = {ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Lt: operator.lt, ast.LtE: operator.le}
_MOCK_STRICTNESS = {
    f"assert_{verb}{ending}": set(demands)
    for verb in ("called", "awaited")
    for ending, demands in {"": "", "_once": "1", "_with": "al", "_once_with": "1al"}.items()
} | {"assert_any_call": {"a"}}
_EXPECTING = ("raises", "warns", "assertRaises", "assertRaisesRegex")
# Each function's tolerances, with their defaults.
_TOLERANCES = {
    "approx": {"rel": 1e-6, "abs": 1e-12},
    "isclose": {"rel_tol": 1e-9, "abs_tol": 0.0, "rtol": 1e-5, "atol": 1e-8},
    "allclose": {"rtol": 1e-5, "atol": 1e-8},
    "assert_allclose": {"rtol": 1e-7, "atol": 0.0},
    "assertAlmostEqual": {"delta": 0.0, "places": 7},
}


def is_flipped(old: Claim, new: Claim) -> bool:
    if ast.unparse(negated(old.test)) == new.text:
        return True
    before, after = sides(old.test), sides(new.test)
    if before and after and _same(before[0], after[0]) and before[1] is after[1]:
        return {ast.unparse(before[2]), ast.unparse(after[2])} == {"True", "False"}
    methods = {last_name(old.test), last_name(new.test)}
    return _same_mock(old, new) and "assert_not_called" in methods and bool(methods & {*_MOCK_STRICTNESS})


def is_looser(old: Claim, new: Claim) -> bool:
    if isinstance(new.test, ast.BoolOp):
        before = old.test.values if isinstance(old.test, ast.BoolOp) else [old.test]
        return {*map(ast.unparse, before)} < {*map(ast.unparse, new.test.values)}
    if _has_wider_tolerance(old.test, new.test):
        return True
    if isinstance(old.test, ast.Call) and isinstance(new.test, ast.Call):
        if last_name(old.test) in _EXPECTING and last_name(new.test) in _EXPECTING:
            return _expects_more_errors(old.test, new.test)
        demands = [_MOCK_STRICTNESS.get(last_name(claim.test)) for claim in (old, new)]
        return (
            _same_mock(old, new)
            and demands[0] is not None
            and demands[1] is not None
            and demands[1] < demands[0]
        )
    return _compares_more_loosely(old.test, new.test)


def is_part_of_text(old: Claim, new: Claim) -> bool:
    """Whether both look for text in one place, and the new text holds the old."""
    before, after = sides(old.test), sides(new.test)
    if not (before and after and before[1] is after[1] is ast.In):
        return False
    pieces = after[0].values if isinstance(after[0], ast.JoinedStr) else []
    return _same(before[2], after[2]) and any(_is_part(before[0], piece) for piece in (after[0], *pieces))


def _compares_more_loosely(old: ast.expr, new: ast.expr) -> bool:
    before, after = sides(old), sides(new)
    if not before:
        return False
    subject, relation, expected = before
    if after and _same(subject, after[0]):
        if relation in _BOUNDS and after[1] in _BOUNDS:
            was, now = _number(expected), _number(after[2])
            same_way = _BOUNDS[relation](1, 0) == _BOUNDS[after[1]](1, 0)
            return (
                same_way
                and was is not None
                and now is not None
                and was != now
                and _BOUNDS[relation](was, now)
            )
        if after[1] is ast.In and relation in (ast.Eq, ast.In):
            allowed = getattr(expected, "elts", []) if relation is ast.In else [expected]
            return bool(allowed) and {*map(ast.unparse, allowed)} < {
                *map(ast.unparse, getattr(after[2], "elts", []))
            }
        if relation is ast.Eq and after[1] is not ast.Eq:
            return after[1] in (*_BOUNDS, ast.NotEq, ast.IsNot)
        if relation is ast.Eq and last_name(after[2]) == "approx":
            # With no tolerance given, it is the usual way to compare floats.
            given = [*getattr(after[2], "args", []), *getattr(after[2], "keywords", [])]
            return len(given) > 1 and isinstance(given[0], ast.expr) and _same(expected, given[0])
    if relation is ast.In:
        return _is_vague_about(expected, new)
    if relation is not ast.Eq or ast.unparse(expected) in ("True", "False", "None"):
        return False
    if after and after[1] is ast.In and _same(subject, after[2]):
        return _is_part(after[0], expected)
    if isinstance(new, ast.Call) and isinstance(new.func, ast.Attribute) and _same(subject, new.func.value):
        return new.func.attr in ("startswith", "endswith") and any(_is_part(a, expected) for a in new.args)
    return _is_vague_about(subject, new)


def _is_part(part: ast.expr, whole: ast.expr) -> bool:
    texts = [getattr(node, "value", None) for node in (part, whole)]
    return _same(part, whole) or (
        isinstance(texts[0], str) and isinstance(texts[1], str) and texts[0] in texts[1]
    )


def _is_vague_about(subject: ast.expr, test: ast.expr) -> bool:
    name, text = ast.unparse(subject), ast.unparse(test)
    vague = (name, f"{name} is not None", f"len({name}) > 0", f"len({name}) >= 1")
    return text in vague or text.startswith(f"isinstance({name},")


def _expects_more_errors(old: ast.Call, new: ast.Call) -> bool:
    if not (old.args and new.args):
        return False
    before, after = ({*map(dotted, getattr(call.args[0], "elts", call.args[:1]))} for call in (old, new))
    if before != after:
        return before < after or bool(after & {"Exception", "BaseException"} and "Exception" not in before)
    had, has = (bool(argument(call, "match")) or last_name(call).endswith("Regex") for call in (old, new))
    return had and not has


def _has_wider_tolerance(old: ast.expr, new: ast.expr) -> bool:
    before, after = (
        [call for call in calls_in(test) if last_name(call) in _TOLERANCES] for test in (old, new)
    )
    if not (before and after) or last_name(before[0]) != last_name(after[0]):
        return False
    if [*map(ast.unparse, before[0].args[:2])] != [*map(ast.unparse, after[0].args[:2])]:
        return False
    growth = []
    for name, default in _TOLERANCES[last_name(before[0])].items():
        given = [argument(call, name, {"places": 2, "rel": 1}.get(name)) for call in (before[0], after[0])]
        was, now = (_number(value) if value else default for value in given)
        if was is None or now is None:
            return False
        growth.append(was - now if name == "places" else now - was)
    return max(growth) > 0 <= min(growth)


def _number(node: ast.expr) -> float | None:
    if isinstance(node, ast.UnaryOp) and is_literal(node):
        inner = _number(node.operand)
        return None if inner is None else -inner
    value: Any = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, (int, float)) and abs(value) < 1e300 else None


def _same(one: ast.expr, other: ast.expr) -> bool:
    return ast.unparse(one) == ast.unparse(other)


def _same_mock(old: Claim, new: Claim) -> bool:
    return dotted(old.test).rpartition(".")[0] == dotted(new.test).rpartition(".")[0]
