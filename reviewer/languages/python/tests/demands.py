"""Python's ways to assert, each as a subject, a relation and what is expected."""

import ast
import re

from msgspec.structs import replace

from reviewer.languages.python.nodes import argument, dotted, last_name
from reviewer.languages.python.tests.conditions import Condition, Sides, negated, sides_of
from reviewer.languages.python.tests.syntax import elements_of, is_literal, string_in
from reviewer.model.test_records import Demand

_MOCK_METHOD = re.compile(r"assert_(not_)?(?:called|awaited)(_once)?(_with)?")
_EXPECTING_ERRORS = ("raises", "warns", "assertRaises", "assertRaisesRegex")
# Each function's tolerances, with their defaults.
_TOLERANCES: dict[str, dict[str, float]] = {
    "approx": {"rel": 1e-6, "abs": 1e-12},
    "isclose": {"rel_tol": 1e-9, "abs_tol": 0.0, "rtol": 1e-5, "atol": 1e-8},
    "allclose": {"rtol": 1e-5, "atol": 1e-8},
    "assert_allclose": {"rtol": 1e-7, "atol": 0.0},
    "assertAlmostEqual": {"delta": 0.0, "places": 7},
}
_TOLERANCE_POSITIONS = {"places": 2, "rel": 1}


def demand_of(condition: Condition) -> Demand:
    demand = _demand(condition.test)
    if condition.test is condition.node and demand.relation == "is true":
        return replace(demand, relation="other")
    return demand


def _demand(test: ast.expr) -> Demand:
    sides = sides_of(test)
    is_not = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
    if is_not or (sides and sides.operator in (ast.NotEq, ast.IsNot, ast.NotIn)):
        opposite = _demand(negated(test))
        return replace(opposite, is_negated=not opposite.is_negated)
    if sides:
        return _comparison(sides)
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
        options = frozenset(map(ast.unparse, test.values))
        return Demand(subject=ast.unparse(test), relation="either", options=options)
    demand = _call(test) if isinstance(test, ast.Call) else None
    return demand or Demand(subject=ast.unparse(test), relation="is true")


def _comparison(sides: Sides) -> Demand:
    left, operator, right = sides
    if operator is ast.In and not isinstance(right, ast.List | ast.Tuple | ast.Set):
        return _containing(right, left)
    demand = Demand(subject=ast.unparse(left), relation="equals", expected=ast.unparse(right))
    if isinstance(left, ast.Call) and dotted(left) == "len" and left.args:
        demand = replace(demand, subject=ast.unparse(left.args[0]), of_length=True)
    if operator is ast.In:
        return replace(demand, relation="is one of", options=frozenset(map(ast.unparse, elements_of(right))))
    if operator in (ast.Eq, ast.Is):
        return _equality(demand, right)
    if demand.of_length and (operator, demand.expected) in ((ast.Gt, "0"), (ast.GtE, "1")):
        return Demand(subject=demand.subject, relation="is true")
    bound = _number(right)
    if operator in (ast.Gt, ast.GtE):
        return replace(demand, relation="is above", slack={} if bound is None else {"bound": -bound})
    return replace(demand, relation="is below", slack={} if bound is None else {"bound": bound})


def _equality(demand: Demand, value: ast.expr) -> Demand:
    if demand.expected == "None":
        return replace(demand, relation="exists", is_negated=True, expected="")
    if demand.expected in ("True", "False"):
        return replace(demand, relation="is true", is_negated=demand.expected == "False", expected="True")
    if last_name(value) == "snapshot":
        return replace(demand, relation="matches snapshot")
    if isinstance(value, ast.Call) and last_name(value) == "approx" and value.args:
        return replace(demand, relation="is near", expected=ast.unparse(value.args[0]), slack=_slack(value))
    text = string_in(value)
    is_collection = not isinstance(value, ast.Constant) and is_literal(value)
    return replace(demand, text=text, is_written_out=text is not None or is_collection)


def _containing(whole: ast.expr, part: ast.expr) -> Demand:
    return Demand(
        subject=ast.unparse(whole), relation="contains", expected=ast.unparse(part), text=string_in(part)
    )


def _call(call: ast.Call) -> Demand | None:
    name = last_name(call)
    if name == "assert_any_call" or _MOCK_METHOD.fullmatch(name):
        return _mock_call(call)
    if not call.args:
        return None
    if name in _EXPECTING_ERRORS:
        return _error(call)
    if name in ("startswith", "endswith") and isinstance(call.func, ast.Attribute):
        return _containing(call.func.value, call.args[0])
    if len(call.args) < 2:
        return None
    subject, expected = map(ast.unparse, call.args[:2])
    if name == "isinstance":
        return Demand(subject=subject, relation="has type", expected=expected)
    if name in _TOLERANCES:
        return Demand(subject=subject, relation="is near", expected=expected, slack=_slack(call))
    return None


def _mock_call(call: ast.Call) -> Demand:
    mock, _, method = dotted(call).rpartition(".")
    details = set()
    if "_once" in method:
        details.add("count")
    if method.endswith("_with"):
        details.update(("arguments", "last call"))
    if method == "assert_any_call":
        details.add("arguments")
    return Demand(
        subject=mock, relation="was called", is_negated="_not_" in method, details=frozenset(details)
    )


def _error(call: ast.Call) -> Demand:
    kinds = frozenset(map(dotted, elements_of(call.args[0])))
    has_message = argument(call, "match") or last_name(call).endswith("Regex")
    return Demand(
        subject="",
        relation="raises",
        options=frozenset() if kinds & {"Exception", "BaseException"} else kinds,
        details=frozenset(["message"] if has_message else []),
    )


def _slack(call: ast.Call) -> dict[str, float]:
    """Return how far each tolerance exceeds its default, or nothing if one of them is computed."""
    slack = {}
    for name, default in _TOLERANCES[last_name(call)].items():
        given = argument(call, name, _TOLERANCE_POSITIONS.get(name))
        value = _number(given) if given else default
        if value is None:
            return {}
        slack[name] = default - value if name == "places" else value - default
    return slack


def _number(node: ast.expr) -> float | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        inner = _number(node.operand)
        return None if inner is None else -inner
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float) and abs(node.value) < 1e300:
        return node.value
    return None
