"""A validation, permission check or `raise` that is gone from a function that is still there."""

import ast
import re
from collections.abc import Iterator

from reviewer.languages.python.checks.shortcuts.findings import and_more, first_line, place_of
from reviewer.languages.python.checks.shortcuts.guard_fates import (
    has_moved,
    is_delegated,
    is_left_to_types,
    is_redundant,
    names_in,
)
from reviewer.languages.python.checks.shortcuts.guards import Guard, guards
from reviewer.languages.python.edits import Function, edits_in, own_nodes
from reviewer.matching import grouped, unpaired
from reviewer.model.outline import fingerprint
from reviewer.model.results import SEVERITIES, Finding, Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading

# With less of its statements left, a function was rewritten, and we cannot tell what became of a guard.
_KEPT_SHARE = 0.6


def check(reading: Reading) -> Iterator[Finding]:
    edits = edits_in(reading, "implementation")
    before = [guard for edit in edits for guard in guards(edit, edit.old)]
    if not before:
        return
    after = [guard for edit in edits for guard in guards(edit, edit.new)]
    keys = (lambda g: (*_owner(g), g.kind, g.text), lambda g: (g.kind, g.text))
    arrived = unpaired(after, before, *keys)
    gone = [
        guard
        for guard in unpaired(unpaired(before, after, *keys), arrived, lambda g: (*_owner(g), g.name), _owner)
        if guard.edit.new and not is_redundant(guard) and not has_moved(guard, arrived, edits)
    ]
    for group in grouped(gone, lambda guard: guard.edit.old_file.path):
        first = min(group, key=lambda guard: SEVERITIES.index(_severity(guard)))
        yield Finding(
            check="guard-removed",
            severity=_severity(first),
            path=first.edit.old_file.source.old_path,
            line=first.test.lineno,
            in_base=True,
            title="Permission check removed" if first.is_about_access else "Guard removed",
            message=f"{place_of(first.edit)} no longer {_deed(first)}.{and_more(group)}",
            question="What handles that case now?",
            fingerprint=fingerprint(first.edit.name, first.name, first.text),
        )


def _owner(guard: Guard) -> tuple[str, str]:
    return guard.edit.file.path, guard.edit.name


def _severity(guard: Guard) -> Severity:
    old, new = (
        [
            ast.dump(node)
            for node in own_nodes(side)
            if isinstance(node, ast.stmt) and not isinstance(node, Function) and not hasattr(node, "body")
            if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        ]
        for side in (guard.edit.old, guard.edit.new)
    )
    kept = len(set(old) & set(new))
    is_rewritten = kept < _KEPT_SHARE * len(set(new)) and max(len(old) - 2, len(new)) > 2
    if guard.is_about_access:
        return "medium" if names_in(guard.edit.new) - names_in(guard.edit.old) else "high"
    is_invariant = guard.name == "AssertionError" or re.fullmatch(r"self\.[\w.]+ is None", guard.text)
    return (
        "low" if is_invariant or is_rewritten or is_delegated(guard) or is_left_to_types(guard) else "medium"
    )


def _deed(guard: Guard) -> str:
    if guard.kind == "raise":
        if isinstance(guard.test, ast.UnaryOp) and isinstance(guard.test.op, ast.Not):
            return f"raises {code(guard.name)} unless {first_line(guard.test.operand)}"
        return f"raises {code(guard.name)} when {first_line(guard.test)}"
    verb = {"return": "refuses when", "assert": "asserts", "call": "calls", "decorator": "has the decorator"}
    return f"{verb[guard.kind]} {first_line(guard.test)}"
