"""A validation, permission check or `raise` that is gone from a function that is still there."""

import ast
import builtins
from collections.abc import Iterator, Sequence

from reviewer.checks.guards import Guard, guards, is_checking, strings_in
from reviewer.checks.python_edits import Edit, Function, Scope, definitions_in, own_nodes
from reviewer.checks.scene import Scene
from reviewer.checks.shortcuts import and_more, first_line, grouped, last_name, place_of, unpaired
from reviewer.prose import code
from reviewer.results import SEVERITIES, Finding, Severity
from reviewer.units.outline import fingerprint

# With less of its statements left, a function was rewritten, and we cannot tell what became of a guard.
_KEPT_SHARE = 0.6


def check(scene: Scene) -> Iterator[Finding]:
    edits = scene.edits("implementation")
    before = [guard for edit in edits for guard in guards(edit, edit.old)]
    if not before:
        return
    after = [guard for edit in edits for guard in guards(edit, edit.new)]
    keys = (lambda g: (*_owner(g), g.kind, g.text), lambda g: (g.kind, g.text))
    arrived = unpaired(after, before, *keys)
    gone = [
        guard
        for guard in unpaired(unpaired(before, after, *keys), arrived, lambda g: (*_owner(g), g.name), _owner)
        if guard.edit.new and not _is_redundant(guard) and not _has_moved(guard, arrived, edits)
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


def _names(scope: Scope | None) -> set[str]:
    return {node.arg if isinstance(node, ast.arg) else last_name(node) for node in own_nodes(scope)}


def _subjects(guard: Guard) -> set[str]:
    """The variables and own attributes that a guard looks at."""
    nodes = list(ast.walk(guard.test))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = {
        last_name(node)
        for node in nodes
        if node not in called
        and (
            isinstance(node, ast.Name)
            or (isinstance(node, ast.Attribute) and last_name(node.value) == "self")
        )
    }
    return {name for name in names - {"self", "cls"} if not hasattr(builtins, name) and name.islower()}


def _is_redundant(guard: Guard) -> bool:
    """What it looked at is gone too, or the function ends in the same error anyway."""
    new = guard.edit.new
    last = new.body[-1] if new and new.body else None
    if isinstance(last, ast.Raise) and last_name(last.exc) == guard.name:
        return True
    if guard.is_about_access or guard.kind == "decorator":
        return False
    # A variable that only served the guard goes with it.
    assigned = {
        node.id
        for node in own_nodes(guard.edit.old)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    lost = _subjects(guard) - _names(new)
    return bool(lost - assigned) or (bool(lost) and lost == _subjects(guard))


def _has_moved(guard: Guard, arrived: Sequence[Guard], edits: Sequence[Edit]) -> bool:
    new_names = _names(guard.edit.new) - _names(guard.edit.old)
    if any(map(is_checking, new_names)):
        return True
    for other in arrived:
        if other.text == guard.text or set(other.wording) & set(guard.wording):
            return True
        if new_names.intersection(other.edit.name.split(".")) or (
            guard.is_about_access and other.is_about_access
        ):
            return True
        if other.name == guard.name and (guard.kind != "raise" or _subjects(other) & _subjects(guard)):
            return True
    if guard.kind == "raise" and _raises(guard.edit.new, guard.name) >= _raises(guard.edit.old, guard.name):
        return True
    if guard.wording and any(
        set(guard.wording) <= _raised_wording(e.new) - _raised_wording(e.old) for e in edits
    ):
        return True
    return bool(new_names) and any(
        name.rpartition(".")[2] in new_names and _raises(node, guard.name)
        for name, node in definitions_in(guard.edit.file.new.tree)
    )


def _raised_wording(scope: Scope | None) -> set[str]:
    return {text for node in own_nodes(scope) if isinstance(node, ast.Raise) for text in strings_in(node)}


def _raises(scope: Scope | None, name: str) -> int:
    return sum(isinstance(node, ast.Raise) and last_name(node.exc) == name for node in own_nodes(scope))


def _severity(guard: Guard) -> Severity:
    old, new = (
        [
            ast.dump(node)
            for node in own_nodes(side)
            if isinstance(node, ast.stmt) and not isinstance(node, Function) and not hasattr(node, "body")
        ]
        for side in (guard.edit.old, guard.edit.new)
    )
    kept = len(set(old) & set(new))
    is_rewritten = kept < _KEPT_SHARE * len(set(new)) and len(set(new)) > 2
    if guard.is_about_access:
        return "medium" if _names(guard.edit.new) - _names(guard.edit.old) else "high"
    return "low" if guard.kind == "assert" or is_rewritten else "medium"


def _deed(guard: Guard) -> str:
    if guard.kind == "raise":
        return f"raises {code(guard.name)} when {first_line(guard.test)}"
    verb = {"return": "refuses when", "assert": "asserts", "call": "calls", "decorator": "has the decorator"}
    return f"{verb[guard.kind]} {first_line(guard.test)}"
