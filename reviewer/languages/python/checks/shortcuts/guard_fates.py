"""What became of a guard that is no longer where it was."""

import ast
import builtins
from collections.abc import Sequence

from reviewer.languages.python.checks.shortcuts.findings import last_name, nodes_under
from reviewer.languages.python.checks.shortcuts.guards import Guard, is_checking, strings_in
from reviewer.languages.python.edits import Edit, Function, Scope, definitions_in, own_nodes


def names_in(scope: Scope | None) -> set[str]:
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


def is_redundant(guard: Guard) -> bool:
    """What it looked at is gone too, or the function ends in the same error anyway."""
    new = guard.edit.new
    last = new.body[-1] if new and new.body else None
    if isinstance(last, ast.Raise) and last_name(last.exc) == guard.name:
        return True
    if guard.is_about_access or guard.kind == "decorator":
        return False
    if _has_lost_attribute(guard) or _is_now_required(guard) or _has_lost_field(guard):
        return True
    # A variable that only served the guard goes with it.
    assigned = {
        node.id
        for node in own_nodes(guard.edit.old)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    lost = _subjects(guard) - names_in(new)
    return bool(lost - assigned) or (bool(lost) and lost == _subjects(guard))


def _has_lost_attribute(guard: Guard) -> bool:
    """The function used an attribute beyond the guard, and now has no use for it at all."""
    tested = {node.attr for node in ast.walk(guard.test) if isinstance(node, ast.Attribute)}
    own = set(nodes_under(filter(None, (guard.test, guard.action))))
    used = {
        node.attr for node in own_nodes(guard.edit.old) if isinstance(node, ast.Attribute) and node not in own
    }
    return bool((tested & used) - names_in(guard.edit.new))


def _has_lost_field(guard: Guard) -> bool:
    """Its class declared something that it looked at, and no longer does."""
    owner, file = guard.edit.name.rpartition(".")[0], guard.edit.file
    if not owner:
        return False
    old, new = (
        {
            last_name(node.target)
            for node in own_nodes(dict(definitions_in(side.pruned)).get(owner))
            if isinstance(node, ast.AnnAssign)
        }
        for side in (file.old, file.new)
    )
    return bool(_subjects(guard) & (old - new) - names_in(guard.edit.new))


def is_left_to_types(guard: Guard) -> bool:
    """A declared type may refuse the value: a new one, a new source's, or that of a validator's model."""
    old, new = (
        {last_name(node.target) for node in own_nodes(side) if isinstance(node, ast.AnnAssign)}
        for side in (guard.edit.old, guard.edit.new)
    )
    decorators = map(last_name, getattr(guard.edit.new, "decorator_list", ()))
    is_vetted = any("validator" in name for name in decorators) or _has_new_source(guard)
    return ("isinstance(" in guard.text and is_vetted) or bool(_subjects(guard) & (new - old))


def _has_new_source(guard: Guard) -> bool:
    """What it looked at now comes from another call."""
    old, new = (
        {last_name(value) for value in _sources(guard, side) if isinstance(value, ast.Call)}
        for side in (guard.edit.old, guard.edit.new)
    )
    return bool(new - old)


def _sources(guard: Guard, scope: Scope | None) -> list[ast.expr]:
    """The values assigned to what it looks at."""
    subjects = _subjects(guard)
    return [
        node.value
        for node in own_nodes(scope)
        if isinstance(node, ast.Assign) and subjects.intersection(map(last_name, node.targets))
    ]


def _is_now_required(guard: Guard) -> bool:
    """It refused a parameter's default, and the parameter has none now."""
    old, new = (_optional_parameters(side) for side in (guard.edit.old, guard.edit.new))
    return bool(_subjects(guard) & (old - new))


def _optional_parameters(scope: Scope | None) -> set[str]:
    if not isinstance(scope, Function):
        return set()
    given = scope.args
    pairs = [
        *zip(given.args[::-1], given.defaults[::-1], strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    ]
    return {parameter.arg for parameter, default in pairs if default}


def is_delegated(guard: Guard) -> bool:
    """A call that is new here gets what the guard looked at, and may check it."""
    known = names_in(guard.edit.old)
    return any(
        _subjects(guard).intersection(map(last_name, [*call.args, *(word.value for word in call.keywords)]))
        for call in own_nodes(guard.edit.new)
        if isinstance(call, ast.Call)
        and last_name(call) not in known
        and not hasattr(builtins, last_name(call))
    )


def has_moved(guard: Guard, arrived: Sequence[Guard], edits: Sequence[Edit]) -> bool:
    new_names = names_in(guard.edit.new) - names_in(guard.edit.old)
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
    if guard.kind == "call" and (guard.name in names_in(guard.edit.new) or _was_inlined(guard, edits)):
        return True
    # What made the value may refuse it already.
    new_names |= set(map(last_name, _sources(guard, guard.edit.new)))
    return bool(new_names) and any(
        name.rpartition(".")[2] in new_names and _raises(node, guard.name)
        for name, node in definitions_in(guard.edit.file.new.tree)
    )


def _was_inlined(guard: Guard, edits: Sequence[Edit]) -> bool:
    """What it called is gone, and that function's errors are raised no less often."""
    gone = (e.old for e in edits if e.old_name.rpartition(".")[2] == guard.name != getattr(e.new, "name", ""))
    errors = {last_name(node.exc) for old in gone for node in own_nodes(old) if isinstance(node, ast.Raise)}
    return bool(errors) and all(
        sum(_raises(edit.new, error) - _raises(edit.old, error) for edit in edits) >= 0 for error in errors
    )


def _raised_wording(scope: Scope | None) -> set[str]:
    return {text for node in own_nodes(scope) if isinstance(node, ast.Raise) for text in strings_in(node)}


def _raises(scope: Scope | None, name: str) -> int:
    return sum(isinstance(node, ast.Raise) and last_name(node.exc) == name for node in own_nodes(scope))
