"""What became of a guard that is no longer where it was."""

import ast
import builtins
from collections.abc import Sequence
from typing import TypeVar

from reviewer.languages.python.checks.guards.find import Guard, is_checking, strings_in
from reviewer.languages.python.edits import Edit, Function, Scope, definitions_in, own_nodes
from reviewer.languages.python.nodes import underlying_name

N = TypeVar("N", bound=ast.AST)


def new_names(edit: Edit) -> set[str]:
    """Return the names that a function uses now, and did not before."""
    return _names_used(edit.new) - _names_used(edit.old)


def is_redundant(guard: Guard) -> bool:
    """Whether what the guard looked at is gone too, or the function ends in the same error anyway."""
    old = guard.edit.old
    new = guard.edit.new
    last = new.body[-1] if new and new.body else None
    if isinstance(last, ast.Raise) and underlying_name(last.exc) == guard.name:
        return True
    if _has_lost_nested_function(guard):
        return True
    if guard.is_about_access or guard.kind == "decorator":
        return False
    if _has_lost_attribute(guard) or _has_lost_field(guard):
        return True
    # It refused a parameter's default, and the parameter has none now.
    if guard.subjects & (_optional_parameters(old) - _optional_parameters(new)):
        return True
    lost = guard.subjects - _names_used(new)
    if lost and lost == guard.subjects:
        return True
    # A variable that only served the guard goes with it, and excuses nothing.
    variables = {node.id for node in _nodes(old, ast.Name) if isinstance(node.ctx, ast.Store)}
    return bool(lost - variables)


def is_left_to_types(guard: Guard) -> bool:
    """Whether a declared type may refuse the value: a new one, a new source's, or a validator's model."""
    old = guard.edit.old
    new = guard.edit.new
    if guard.subjects & (_annotated_names(new) - _annotated_names(old)):
        return True
    if "isinstance(" not in guard.text:
        return False
    decorators = getattr(new, "decorator_list", [])
    if any("validator" in underlying_name(decorator) for decorator in decorators):
        return True
    return bool(_source_calls(guard, new) - _source_calls(guard, old))


def returns_its_error(guard: Guard) -> bool:
    """Whether the same condition still ends the function, with a response or a record of the error."""
    for branch in _nodes(guard.edit.new, ast.If):
        last = branch.body[-1]
        is_answer = isinstance(last, ast.Return) and isinstance(last.value, (ast.Call, ast.Dict))
        if is_answer and ast.unparse(branch.test) == guard.text:
            return True
    return False


def is_delegated(guard: Guard) -> bool:
    """Whether a call that is new here gets what the guard looked at, and so may check it."""
    old_names = _names_used(guard.edit.old)
    subjects = guard.subjects
    for call in _nodes(guard.edit.new, ast.Call):
        name = underlying_name(call)
        if name in old_names or hasattr(builtins, name):
            continue
        arguments = call.args + [keyword.value for keyword in call.keywords]
        if subjects.intersection(map(underlying_name, arguments)):
            return True
    return False


def has_moved(guard: Guard, arrived: Sequence[Guard], edits: Sequence[Edit]) -> bool:
    """Whether the guard lives on in another form or place. `arrived` are the change's new guards."""
    edit = guard.edit
    names = new_names(edit)
    if any(map(is_checking, names)):
        return True
    if any(_replaces(other, guard, names) for other in arrived):
        return True
    if guard.kind == "raise" and _raises_gained(edit, guard.name) >= 0:
        return True
    messages = guard.messages
    if messages and any(messages <= _error_strings(other.new) - _error_strings(other.old) for other in edits):
        return True
    if guard.kind == "call" and (guard.name in _names_used(edit.new) or _was_inlined(guard.name, edits)):
        return True
    # A function that it now calls, or that made the value, may raise the same error.
    callees = names.union(map(underlying_name, _sources(guard, edit.new)))
    if not callees:
        return False
    for name, node in definitions_in(edit.file.new.tree):
        if name.rpartition(".")[2] in callees and guard.name in _errors_raised(node):
            return True
    return False


def _replaces(new: Guard, old: Guard, newly_used: set[str]) -> bool:
    if new.text == old.text or new.messages & old.messages:
        return True
    if newly_used.intersection(new.edit.name.split(".")):
        return True
    if old.is_about_access and new.is_about_access:
        return True
    if new.name != old.name:
        return False
    return old.kind != "raise" or bool(new.subjects & old.subjects)


def _was_inlined(function: str, edits: Sequence[Edit]) -> bool:
    """Whether a function is gone, and its errors are raised no less often."""
    errors: set[str] = set()
    for edit in edits:
        if edit.old_name.rpartition(".")[2] == function and getattr(edit.new, "name", "") != function:
            errors.update(_errors_raised(edit.old))
    for error in errors:
        if sum(_raises_gained(edit, error) for edit in edits) < 0:
            return False
    return bool(errors)


def _has_lost_nested_function(guard: Guard) -> bool:
    """Whether the guard stood in an inner function that is gone, and has no successor there."""
    old_functions = _inner_functions(guard.edit.old)
    new_functions = _inner_functions(guard.edit.new)
    if new_functions.keys() - old_functions.keys() and guard.is_about_access:
        return False
    for name, function in old_functions.items():
        if name not in new_functions and function.lineno <= guard.test.lineno <= (function.end_lineno or 0):
            return True
    return False


def _inner_functions(scope: Scope | None) -> dict[str, Function]:
    return {node.name: node for node in own_nodes(scope) if isinstance(node, Function) and node is not scope}


def _has_lost_attribute(guard: Guard) -> bool:
    """Whether the function used an attribute beyond the guard, and now has no use for it at all."""
    tested = {node.attr for node in ast.walk(guard.test) if isinstance(node, ast.Attribute)}
    in_guard = set(ast.walk(guard.test))
    if guard.action:
        in_guard.update(ast.walk(guard.action))
    used_elsewhere = {node.attr for node in _nodes(guard.edit.old, ast.Attribute) if node not in in_guard}
    return bool((tested & used_elsewhere) - _names_used(guard.edit.new))


def _has_lost_field(guard: Guard) -> bool:
    """Whether the guard's class declared something that it looked at, and no longer does."""
    owner = guard.edit.name.rpartition(".")[0]
    if not owner:
        return False
    old_class = dict(definitions_in(guard.edit.file.old.pruned)).get(owner)
    new_class = dict(definitions_in(guard.edit.file.new.pruned)).get(owner)
    lost_fields = _annotated_names(old_class) - _annotated_names(new_class)
    return bool((guard.subjects & lost_fields) - _names_used(guard.edit.new))


def _sources(guard: Guard, scope: Scope | None) -> list[ast.expr]:
    """List the values assigned to what the guard looks at."""
    subjects = guard.subjects
    values = []
    for assignment in _nodes(scope, ast.Assign):
        if subjects.intersection(map(underlying_name, assignment.targets)):
            values.append(assignment.value)
    return values


def _source_calls(guard: Guard, scope: Scope | None) -> set[str]:
    return {underlying_name(value) for value in _sources(guard, scope) if isinstance(value, ast.Call)}


def _nodes(scope: Scope | None, kind: type[N]) -> list[N]:
    return [node for node in own_nodes(scope) if isinstance(node, kind)]


def _names_used(scope: Scope | None) -> set[str]:
    parameters = {node.arg for node in _nodes(scope, ast.arg)}
    return parameters.union(map(underlying_name, own_nodes(scope)))


def _annotated_names(scope: Scope | None) -> set[str]:
    return {underlying_name(node.target) for node in _nodes(scope, ast.AnnAssign)}


def _optional_parameters(scope: Scope | None) -> set[str]:
    if not isinstance(scope, Function):
        return set()
    parameters = scope.args
    # Defaults belong to the last parameters.
    positional = zip(reversed(parameters.args), reversed(parameters.defaults), strict=False)
    keyword_only = zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True)
    return {parameter.arg for parameter, default in [*positional, *keyword_only] if default}


def _error_strings(scope: Scope | None) -> set[str]:
    strings: set[str] = set()
    for node in _nodes(scope, ast.Raise):
        strings |= strings_in(node)
    return strings


def _errors_raised(scope: Scope | None) -> list[str]:
    return [underlying_name(node.exc) for node in _nodes(scope, ast.Raise)]


def _raises_gained(edit: Edit, error: str) -> int:
    return _errors_raised(edit.new).count(error) - _errors_raised(edit.old).count(error)
