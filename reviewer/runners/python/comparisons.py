"""What a failed test for equality says about a call: what it used to give, and what it gives now."""

import ast
import re

from reviewer.runners.record import ChangedResult

_PYTEST = re.compile(r"(?:AssertionError: )?assert (.+?) (?:==|is) (.+)")
_UNITTEST = re.compile(r"AssertionError: (?:\w+ differ: )?(.+?) (?:!=|is not) (.+)")
_EQUALITY_METHODS = ("assertEqual", "assertIs", "assertListEqual", "assertDictEqual")


def changed_result(assertion: str, cause: str) -> ChangedResult | None:
    """`assertion` passed on the base, and `cause` is how it fails now."""
    sides = _sides_of(assertion)
    values = _PYTEST.fullmatch(cause) or _UNITTEST.fullmatch(cause)
    # A shortened value may hide the difference.
    if sides is None or values is None or "..." in cause or re.search(r" (==|!=|is) ", values[2]):
        return None
    for position, (actual, expected) in enumerate((sides, sides[::-1]), 1):
        if _is_literal(expected) and not _is_literal(actual):
            subject = ast.get_source_segment(assertion, actual) or ""
            return ChangedResult(subject, before=values[3 - position], now=values[position])
    return None


def _sides_of(assertion: str) -> tuple[ast.expr, ast.expr] | None:
    try:
        body = ast.parse(assertion).body
    except (SyntaxError, ValueError):
        return None
    match body:
        case [ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]))]:
            return left, right
        case [ast.Expr(ast.Call(func=ast.Attribute(attr=name), args=[left, right]))] if (
            name in _EQUALITY_METHODS
        ):
            return left, right
    return None


def _is_literal(node: ast.expr) -> bool:
    """Whether a side is the expected value: written out, or a parameter with the usual name."""
    names = [inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)]
    return all(name.startswith(("expect", "want")) for name in names)
