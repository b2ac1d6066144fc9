"""A validation, permission check or `raise` that is gone from a function that is still there."""

import ast
import re
from collections.abc import Iterator

from reviewer.languages.python.checks.guards import callees, fates
from reviewer.languages.python.checks.guards.find import Guard, guards_in
from reviewer.languages.python.edits import Edit, Scope, edits_in, own_nodes
from reviewer.languages.python.nodes import first_line
from reviewer.matching import unpaired
from reviewer.model.hit import Hit
from reviewer.model.results import Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading

# With less of its statements left, a function was rewritten, and we cannot tell what became of a guard.
_KEPT_SHARE = 0.6
_VERBS = {"return": "refuses when", "assert": "asserts", "call": "calls", "decorator": "has the decorator"}


def check(reading: Reading) -> Iterator[Hit]:
    edits = edits_in(reading, "implementation")
    before: list[Guard] = []
    for edit in edits:
        before += guards_in(edit, edit.old)
    if not before:
        return
    after: list[Guard] = []
    for edit in edits:
        after += guards_in(edit, edit.new)

    arrived = unpaired(after, before, _same_function_and_test, _same_test)
    departed = unpaired(before, after, _same_function_and_test, _same_test)
    # A new guard in the same function is taken for the old one, reworded.
    for guard in unpaired(departed, arrived, _same_function_and_name, _same_function):
        if guard.edit.new is None or fates.is_redundant(guard) or fates.has_moved(guard, arrived, edits):
            continue
        if callees.is_in_new_helper(guard, edits):
            continue
        path = guard.edit.old_file.source.old_path
        yield Hit(
            check="guard-removed",
            severity=_severity(guard, reading),
            path=path,
            line=guard.test.lineno,
            in_base=True,
            title="Permission check removed" if guard.is_about_access else "Guard removed",
            message=f"{code(guard.edit.name)} no longer {_describe(guard)}.",
            group=path,
            key=(guard.edit.name, guard.name, guard.text),
        )


def _same_function(guard: Guard) -> tuple[str, ...]:
    return guard.edit.file.path, guard.edit.name


def _same_test(guard: Guard) -> tuple[str, ...]:
    return guard.kind, guard.text


def _same_function_and_test(guard: Guard) -> tuple[str, ...]:
    return _same_function(guard) + _same_test(guard)


def _same_function_and_name(guard: Guard) -> tuple[str, ...]:
    return *_same_function(guard), guard.name


def _severity(guard: Guard, reading: Reading) -> Severity:
    if callees.is_made_by_call_above(guard, reading) or fates.returns_its_error(guard):
        return "low"
    if guard.is_about_access:
        return "medium" if fates.new_names(guard.edit) else "high"
    is_invariant = guard.name == "AssertionError" or re.fullmatch(r"self\.[\w.]+ is None", guard.text)
    if is_invariant or _is_rewritten(guard.edit):
        return "low"
    if fates.is_delegated(guard) or fates.is_left_to_types(guard):
        return "low"
    return "medium"


def _is_rewritten(edit: Edit) -> bool:
    old = _simple_statements(edit.old)
    new = _simple_statements(edit.new)
    # In a very short function, any edit would count as a rewrite.
    if len(old) <= 4 and len(new) <= 2:
        return False
    kept = set(old) & set(new)
    return len(kept) < _KEPT_SHARE * len(set(new))


def _simple_statements(scope: Scope | None) -> list[str]:
    statements = []
    for node in own_nodes(scope):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if isinstance(node, ast.stmt) and not hasattr(node, "body") and not is_docstring:
            statements.append(ast.dump(node))
    return statements


def _describe(guard: Guard) -> str:
    if guard.kind != "raise":
        return f"{_VERBS[guard.kind]} {first_line(guard.test)}"
    if isinstance(guard.test, ast.UnaryOp) and isinstance(guard.test.op, ast.Not):
        return f"raises {code(guard.name)} unless {first_line(guard.test.operand)}"
    return f"raises {code(guard.name)} when {first_line(guard.test)}"
