"""What a Go condition, or one of testify's assertions, demands."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace
from tree_sitter import Node

from reviewer.languages.go import syntax
from reviewer.languages.go.syntax import field
from reviewer.languages.go.units import key_of
from reviewer.languages.trees import parts, text_of
from reviewer.model.test_records import Demand, Relation

_EQUALS = re.compile(r"(reflect|bytes|slices|maps|cmp|proto)\.(Deep)?Equal")
_CONTAINS = re.compile(r"(strings|bytes|slices)\.(Contains|HasPrefix|HasSuffix)")
_EXPECTED_NAME = re.compile(r"(.*\.)?(want|exp)\w*", re.IGNORECASE)
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = str.maketrans("<>", "><")
# Up to this, a tolerance is only the way to compare floats.
_ROUNDING_ERROR = 1e-6
_OPERATORS = {
    **dict.fromkeys(("Equal", "EqualValues", "Exactly", "Same", "JSONEq", "YAMLEq", "DeepEqual"), "=="),
    "Greater": ">",
    "GreaterOrEqual": ">=",
    "Less": "<",
    "LessOrEqual": "<=",
}
_PARTICULAR_ERRORS = ("ErrorIs", "ErrorAs", "EqualError", "ErrorContains")


def key_of_demand(demand: Demand) -> str:
    words = [
        demand.subject,
        demand.relation,
        demand.expected,
        *sorted(demand.options),
        *sorted(demand.details),
    ]
    return " ".join([*words, f"{demand.is_negated} {demand.of_length} {dict(demand.slack)}"])


def is_error_check(demand: Demand) -> bool:
    return demand.relation == "raises" and demand.is_negated and not demand.details


def _negated(demand: Demand) -> Demand:
    return replace(demand, is_negated=not demand.is_negated)


def _number(node: Node) -> float | None:
    try:
        return float(text_of(node))
    except ValueError:
        return None


def _operands(condition: Node, operator: str) -> list[Node]:
    """Split `a || b || c`."""
    found = []
    pending = [condition]
    while pending:
        node = syntax.unbracketed(pending.pop())
        if node.type == "binary_expression" and text_of(field(node, "operator")) == operator:
            pending += reversed(parts(node))
        else:
            found.append(node)
    return found


class Demands:
    def __init__(self, origin_of: Callable[[Node], Node | None]) -> None:
        """`origin_of` gives the expression from which a variable last got its value."""
        self._origin_of = origin_of

    def of_condition(self, condition: Node, holds: bool) -> list[Demand]:
        """List all that is demanded if a test passes only where a condition holds, or does not."""
        each, either = ("&&", "||") if holds else ("||", "&&")
        demands = []
        for part in _operands(condition, each):
            options = [self._of_test(option, holds) for option in _operands(part, either)]
            if len(options) == 1:
                demands += options
            else:
                keys = frozenset(map(key_of_demand, options))
                demands.append(Demand(subject="", relation="either", options=keys))
        return demands

    def of_testify(self, matcher: str, given: Sequence[Node]) -> Demand | None:
        """Read a call such as `Equal(t, 3, got)`, without its `t`. Return None for an unknown one."""
        name = re.sub(r"^Not?(?=[A-Z])", "", matcher)
        demand = self._of_matcher(name, given)
        return _negated(demand) if demand and name != matcher else demand

    def _of_matcher(self, name: str, given: Sequence[Node]) -> Demand | None:
        match name, given:
            case _, [left, right, *_] if name in _OPERATORS:
                if _OPERATORS[name] == "==":
                    return self._comparison(right, "==", left)
                return self._comparison(left, _OPERATORS[name], right)
            case "True" | "False", [condition, *_]:
                return self._of_test(condition, name == "True")
            case "Nil", [value, *_]:
                return _negated(self._exists(value))
            case "Error", [value, *_]:
                return self._fails(value)
            case _, [value, expected, *_] if name in _PARTICULAR_ERRORS:
                return self._fails(value, expected)
            case "Len", [value, length, *_]:
                return replace(self._with_value(value, "equals", length), of_length=True)
            case "Empty" | "Zero", [value, *_]:
                return _negated(self._about(value, "is true"))
            case "Contains" | "Subset", [value, part, *_]:
                return self._with_value(value, "contains", part)
            case "Regexp", [pattern, value, *_]:
                return replace(self._about(value, "contains"), expected=key_of(pattern))
            case "IsType", [kind, value, *_]:
                return self._with_value(value, "has type", kind)
            case "InDelta" | "InEpsilon", [expected, value, tolerance, *_]:
                return self._near(value, expected, tolerance)
        return None

    def _of_test(self, condition: Node, holds: bool) -> Demand:
        condition = syntax.unbracketed(condition)
        operator = text_of(field(condition, "operator"))
        operands = parts(condition)
        if operator == "!":
            return self._of_test(operands[0], not holds)
        if operator in _OPPOSITES and len(operands) == 2:
            return self._comparison(operands[0], operator if holds else _OPPOSITES[operator], operands[1])
        demand = self._of_predicate(condition)
        return demand if holds else _negated(demand)

    def _of_predicate(self, condition: Node) -> Demand:
        name = syntax.callee(condition)
        match syntax.arguments(condition):
            case [left, right, *_] if _EQUALS.fullmatch(name):
                return self._comparison(left, "==", right)
            case [value, part] if _CONTAINS.fullmatch(name):
                return self._with_value(value, "contains", part)
            case [value, expected] if name in ("errors.Is", "errors.As"):
                return self._fails(value, expected)
        return replace(self._about(condition, "is true"), expected="true")

    def _comparison(self, value: Node, operator: str, expected: Node) -> Demand:
        if value.type in syntax.CONSTANTS or _EXPECTED_NAME.fullmatch(text_of(value)):
            value, expected = expected, value
            operator = operator.translate(_MIRRORED)
        if operator in ("==", "!="):
            demand = self._equality(value, expected)
            return demand if operator == "==" else _negated(demand)
        differences = syntax.arguments(value) if syntax.callee(value) == "math.Abs" else []
        if differences and operator[0] == "<" and text_of(field(differences[0], "operator")) == "-":
            left, right = parts(differences[0])[:2]
            return self._near(left, right, expected)
        demand = self._with_value(value, "is below" if operator[0] == "<" else "is above", expected)
        bound = _number(expected)
        if bound is None:
            return demand
        return replace(demand, slack={"bound": bound if operator[0] == "<" else -bound})

    def _equality(self, value: Node, expected: Node) -> Demand:
        if expected.type == "nil":
            return _negated(self._exists(value))
        if expected.type in ("true", "false"):
            return self._of_test(value, expected.type == "true")
        origin = self._origin_of(value) or value
        compared = syntax.arguments(origin) if syntax.callee(origin) == "cmp.Diff" else []
        if len(compared) > 1:
            return self._comparison(compared[1], "==", compared[0])
        if text_of(expected) == '""':
            return _negated(self._about(value, "is true"))
        return self._with_value(value, "equals", expected)

    def _exists(self, value: Node) -> Demand:
        return self._fails(value) if syntax.is_error_name(value) else self._about(value, "exists")

    def _fails(self, error: Node, expected: Node | None = None) -> Demand:
        """Every error is called `err`, so one is known by the function that returned it."""
        origin = self._origin_of(error) or error
        demand = Demand(subject=syntax.callee(origin) or key_of(origin), relation="raises")
        if expected is None:
            return demand
        return replace(demand, expected=key_of(expected), details=frozenset(["error"]))

    def _near(self, value: Node, expected: Node, tolerance: Node) -> Demand:
        number = _number(tolerance)
        slack = {} if number is None else {"delta": max(number - _ROUNDING_ERROR, 0)}
        return replace(self._with_value(value, "is near", expected), slack=slack)

    def _with_value(self, value: Node, relation: Relation, expected: Node) -> Demand:
        is_text = expected.type in syntax.STRINGS
        return replace(
            self._about(value, relation),
            expected=key_of(expected),
            text=syntax.string_value(expected) if is_text else None,
            is_written_out=is_text or expected.type == "composite_literal",
        )

    def _about(self, value: Node, relation: Relation) -> Demand:
        measured = syntax.arguments(value) if syntax.callee(value) == "len" else []
        if measured:
            return Demand(subject=self._subject(measured[0]), relation=relation, of_length=True)
        return Demand(subject=self._subject(value), relation=relation)

    def _subject(self, value: Node) -> str:
        """In `if got := f(); got != 3`, the subject is `f()`."""
        origin = self._origin_of(value)
        assignment = origin and origin.parent and origin.parent.parent
        if origin and assignment and assignment == field(assignment.parent, "initializer"):
            value = origin
        return "".join(text_of(value).split())
