"""The matchers of Jest, Vitest, Chai, Deno and `node:assert`, each as a relation."""

import re
from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from reviewer.languages.trees import parts, text_of
from reviewer.languages.typescript.literals import string_value
from reviewer.languages.typescript.nodes import key_of, last_name
from reviewer.model.test_records import Demand, Relation

_MATCHERS: dict[Relation, str] = {
    "equals": r"toBe|to(Strict)?Equal|toHaveLength|equal|(strict|deep|deepStrict)Equal|assertEquals|eql",
    "matches snapshot": r"toMatch\w*Snapshot",
    "is near": r"toBeCloseTo",
    "is one of": r"toBeOneOf",
    "contains": r"toContain|toMatch|toMatchObject|toHaveProperty",
    "is above": r"toBeGreaterThan(OrEqual)?",
    "is below": r"toBeLessThan(OrEqual)?",
    "has type": r"toBeInstanceOf|toBeTypeOf",
    "is true": r"toBeTruthy|toBeFalsy|ok|assert",
    "exists": r"toBeDefined|toBeNull|toBeUndefined",
    "raises": r"toThrow",
    "was called": r"toHaveBeen\w*Called\w*",
}
_NEGATIVE_MATCHERS = ("toBeFalsy", "toBeNull", "toBeUndefined")
_WILDCARD = re.compile(r"expect\.(any|anything|\w+Containing|stringMatching)\(")
# A pattern that is anchored at both ends, and repeats nothing, only allows for a variant.
_WHOLE_TEXT = re.compile(r"/\^[^*+{]*\$/")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?")
_DEFAULT_DIGITS = 2


def demand_of(subject: Node | None, matcher: str, expected: Sequence[Node], *, is_negated: bool) -> Demand:
    demand = Demand(
        subject=key_of(subject) if subject else "",
        relation=_relation(matcher, expected),
        is_negated=is_negated != (matcher in _NEGATIVE_MATCHERS),
        expected=key_of(*expected),
        of_length=matcher == "toHaveLength",
    )
    if subject and subject.type == "member_expression" and last_name(subject) == "length":
        demand = replace(demand, subject=key_of(parts(subject)[0]), of_length=True)
    if demand.relation == "other":
        return replace(demand, expected=f"{matcher} {demand.expected}")
    if not expected:
        return _call(demand, matcher, expected) if demand.relation == "was called" else demand
    if subject and subject.type == "array" and matcher == "toContain":
        options = frozenset(map(key_of, parts(subject)))
        return replace(demand, subject=demand.expected, relation="is one of", expected="", options=options)
    return _with_expected(_with_places(demand, expected), matcher, expected)


def _relation(matcher: str, expected: Sequence[Node]) -> Relation:
    if any(_WHOLE_TEXT.fullmatch(text_of(node)) for node in expected):
        return "equals"
    for relation, pattern in _MATCHERS.items():
        if re.fullmatch(pattern, matcher):
            return relation
    return "other"


def _with_expected(demand: Demand, matcher: str, expected: Sequence[Node]) -> Demand:
    value = expected[0]
    number = _number(expected[-1])
    text = string_value(value) if value.type == "string" else None
    match demand.relation:
        case "equals" if value.type in ("true", "false"):
            is_negated = demand.is_negated != (value.type == "false")
            return replace(demand, relation="is true", is_negated=is_negated, expected="true")
        case "equals" | "contains":
            return replace(demand, text=text, is_written_out=value.type in ("string", "array", "object"))
        case "is true" | "exists":
            # The argument is a message.
            return replace(demand, expected="")
        case "is one of":
            return replace(demand, options=frozenset(map(key_of, parts(value))))
        case "is above" if number is not None:
            return replace(demand, slack={"bound": -number})
        case "is below" if number is not None:
            return replace(demand, slack={"bound": number})
        case "is near":
            digits = number if len(expected) > 1 else _DEFAULT_DIGITS
            slack = {} if digits is None else {"digits": _DEFAULT_DIGITS - digits}
            return replace(demand, expected=key_of(value), slack=slack)
        case "raises":
            return replace(demand, details=frozenset(["error"]))
        case "was called":
            return _call(demand, matcher, expected)
    return demand


def _call(demand: Demand, matcher: str, expected: Sequence[Node]) -> Demand:
    if matcher.endswith("Times") and expected and _number(expected[0]) == 0:
        return replace(demand, is_negated=not demand.is_negated, expected="")
    details = set()
    if "Times" in matcher or "Once" in matcher:
        details.add("count")
    if matcher.endswith("With"):
        details.add("arguments")
    return replace(demand, details=frozenset(details))


def _with_places(demand: Demand, expected: Sequence[Node]) -> Demand:
    """Note where values and wildcards stand. A place is the same only in values of the same shape."""
    pinned = set()
    wildcards = set()
    pending = [(str(index), node) for index, node in enumerate(expected)]
    while pending:
        place, node = pending.pop()
        if node.type == "call_expression" and _WILDCARD.match(text_of(node)):
            wildcards.add(place)
            continue
        pinned.add(place)
        children = parts(node)
        for index, child in enumerate(children):
            pending.append((f"{place} {node.type} {index}/{len(children)}", child))
    return replace(demand, pinned=frozenset(pinned), wildcards=frozenset(wildcards))


def _number(node: Node) -> float | None:
    text = text_of(node).replace("_", "")
    return float(text) if _NUMBER.fullmatch(text) else None
