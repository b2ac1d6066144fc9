"""What a test asserts, and when one assertion asks less than another."""

import re
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.typescript.nodes import arguments, chain_from, key_of, parts, tokens_at
from reviewer.languages.typescript.parse import text_of

_ASSERTING = re.compile(rb"\b(?:expect|assert)\w*(?=\s*[.(<])")
_EQUAL = {"toBe", "toEqual", "toStrictEqual", "equal", "strictEqual", "deepEqual", "deepStrictEqual"}
_EQUAL |= {"assertEquals", "eql"}
_VAGUE = {"toBeDefined", "toBeTruthy", "toBeFalsy", "toBeInstanceOf", "toBeTypeOf", "ok", "assert"}
_PARTIAL = {"toContain", "toMatch", "toMatchObject", "toHaveProperty", "toBeCloseTo", "toBeOneOf"}
_LOWER_BOUNDS = {"toBeGreaterThan", "toBeGreaterThanOrEqual"}
_UPPER_BOUNDS = {"toBeLessThan", "toBeLessThanOrEqual"}
_WILDCARD = re.compile(r"expect\.(any|anything|\w+Containing|stringMatching)\(")
# A pattern that is anchored at both ends, and repeats nothing, only allows for a variant.
_WHOLE_TEXT = re.compile(r"/\^[^*+{]*\$/")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?")


class Claim(NamedTuple):
    node: Node
    key: str
    subject: str
    matcher: str
    is_negated: bool
    expected: list[Node]


def claims_in(root: Node) -> list[Claim]:
    claims = []
    for token in tokens_at(root, _ASSERTING):
        names, calls = chain_from(token) if token.type == "identifier" else ([], [])
        # `expect.any(…)` and its kin assert nothing themselves.
        if not calls or (names[0] == "expect" and len(calls) == 1 and calls[0].child(0) != token):
            continue
        given = arguments(calls[0])
        expected = arguments(calls[-1]) if calls[1:] else given[1:2]
        whole = parent if (parent := calls[-1].parent) and parent.type == "member_expression" else calls[-1]
        key, matcher = _unaliased(key_of(whole)), _unaliased(names[-1])
        claims.append(Claim(whole, key, key_of(*given[:1]), matcher, "not" in names, expected))
    return claims


def _unaliased(text: str) -> str:
    return text.replace("toBeCalled", "toHaveBeenCalled").replace("toThrowError", "toThrow")


def is_flipped(old: Claim, new: Claim) -> bool:
    if old.subject != new.subject:
        return False
    if old.is_negated != new.is_negated:
        return old.matcher == new.matcher and key_of(*old.expected) == key_of(*new.expected)
    return {_truth(old), _truth(new)} == {True, False}


def _truth(claim: Claim) -> bool | None:
    value = "".join(map(text_of, claim.expected)) if claim.matcher in _EQUAL else claim.matcher
    return {"true": True, "toBeTruthy": True, "false": False, "toBeFalsy": False}.get(value)


def is_looser(old: Claim, new: Claim) -> bool:
    if old.is_negated or any(_WHOLE_TEXT.fullmatch(text_of(node)) for node in new.expected):
        return False
    if old.matcher == "toHaveLength" and new.matcher in _LOWER_BOUNDS | _UPPER_BOUNDS:
        return old.subject in new.subject
    if old.subject != new.subject:
        # `expect(status).toBe(200)` became `expect([200, 500]).toContain(status)`.
        return old.matcher in _EQUAL and new.matcher == "toContain" and key_of(*new.expected) == old.subject
    if new.is_negated:
        is_vague = new.matcher in ("toBeNull", "toBeUndefined")
        return is_vague and old.matcher in _EQUAL | _PARTIAL
    if old.matcher in _EQUAL and new.matcher in _VAGUE | _PARTIAL | _LOWER_BOUNDS | _UPPER_BOUNDS:
        return _truth(old) is None or new.matcher == "toBeDefined"
    if new.matcher in ("toBeDefined", "toBeTruthy"):
        return old.matcher in {"toHaveLength", "toBeInstanceOf", *_PARTIAL, *_LOWER_BOUNDS}
    if new.matcher == "toHaveBeenCalled":
        return old.matcher != new.matcher and "Called" in old.matcher and _last_number(old) != 0
    if old.matcher == new.matcher == "toThrow":
        return bool(old.expected) and not new.expected
    return old.matcher == new.matcher and (_has_wider_margin(old, new) or _has_new_wildcard(old, new))


def _last_number(claim: Claim) -> float | None:
    text = text_of(claim.expected[-1]).replace("_", "") if claim.expected else ""
    return float(text) if _NUMBER.fullmatch(text) else None


def _has_wider_margin(old: Claim, new: Claim) -> bool:
    before, after = _last_number(old), _last_number(new)
    if old.matcher == "toBeCloseTo":
        # Two digits are the default.
        before, after = (_last_number(claim) if claim.expected[1:] else 2 for claim in (old, new))
    if before is None or after is None:
        return False
    if old.matcher in _UPPER_BOUNDS:
        return after > before
    return old.matcher in {"toBeCloseTo", *_LOWER_BOUNDS} and after < before


def _has_new_wildcard(old: Claim, new: Claim) -> bool:
    """Whether a wildcard stands where a value stood."""
    pending = list(zip(old.expected, new.expected, strict=False))
    while pending:
        before, after = pending.pop()
        if _WILDCARD.match(text_of(after)):
            if not _WILDCARD.match(text_of(before)):
                return True
        elif before.type == after.type and len(parts(before)) == len(parts(after)):
            pending += zip(parts(before), parts(after), strict=True)
    return False
