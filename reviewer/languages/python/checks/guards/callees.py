"""Whether a function that the code calls now does a guard's job."""

import ast
from collections.abc import Sequence
from itertools import pairwise

from reviewer.languages.python.checks.guards.fates import new_names
from reviewer.languages.python.checks.guards.find import Guard, guards_in, is_checking, strings_in
from reviewer.languages.python.edits import Edit, Scope, definitions_in, own_nodes, side_of
from reviewer.languages.python.nodes import blocks_of, calls_in, nodes_in, underlying_name
from reviewer.matching import words
from reviewer.reading.reading import Reading

# A name that more files define says nothing about which function is called.
_MAX_DEFINING_FILES = 3


def is_in_new_helper(guard: Guard, edits: Sequence[Edit]) -> bool:
    """Whether a function that is newly called, directly or through others, holds some of the guard."""
    wanted = new_names(guard.edit)
    waiting = [edit for edit in edits if edit.new and edit is not guard.edit]
    while called := [edit for edit in waiting if wanted.intersection(edit.name.split("."))]:
        for helper in called:
            if _holds(helper.new, guard):
                return True
            wanted |= new_names(helper)
            waiting.remove(helper)
    return False


def is_made_by_call_above(guard: Guard, reading: Reading) -> bool:
    """Whether a call in the statement before the guard is still made, and may refuse the same value."""
    above = _statement_above(guard)
    if above is None or guard.subjects.isdisjoint(map(underlying_name, nodes_in(above))):
        return False
    still_used = set(map(underlying_name, own_nodes(guard.edit.new)))
    for call in calls_in(above):
        name = underlying_name(call)
        if not name or name not in still_used:
            continue
        definitions = _definitions_of(name, reading)
        if any(_refuses_alike(definition, guard) for definition in definitions):
            return True
        if not definitions and not guard.is_about_access and _says_that_it_refuses(call):
            return True
    return False


def _holds(helper: Scope | None, guard: Guard) -> bool:
    if helper is None:
        return False
    if guard.messages & strings_in(helper):
        return True
    for node in own_nodes(helper):
        if isinstance(node, ast.Raise) and underlying_name(node.exc) == guard.name:
            return True
        if (
            type(node) is type(guard.test)
            and not isinstance(node, ast.Name)
            and ast.unparse(node) == guard.text
        ):
            return True
    return False


def _statement_above(guard: Guard) -> ast.stmt | None:
    for node in own_nodes(guard.edit.old):
        if not isinstance(node, ast.stmt):
            continue
        for block in blocks_of(node):
            for above, statement in pairwise(block):
                if statement.lineno == guard.test.lineno and not blocks_of(above):
                    return above
    return None


def _definitions_of(name: str, reading: Reading) -> list[Scope]:
    paths = reading.head_files_holding([f"def {name}("], "*.py", whole_words=False)
    if len(paths) > _MAX_DEFINING_FILES:
        return []
    definitions: list[Scope] = []
    for path in paths:
        tree = reading.version(reading.change.head, path).once(side_of).tree
        definitions += [node for dotted, node in definitions_in(tree) if dotted.rpartition(".")[2] == name]
    return definitions


def _refuses_alike(function: Scope, guard: Guard) -> bool:
    for other in guards_in(guard.edit, function):
        if other.text == guard.text or other.name == guard.name:
            return True
    return False


def _says_that_it_refuses(call: ast.Call) -> bool:
    """As `get_or_raise(…)` and `run(…, check=True)` do."""
    name = underlying_name(call)
    if is_checking(name) or "raise" in words(name) or name.endswith("_or_404"):
        return True
    return any(ast.unparse(keyword) in ("check=True", "strict=True") for keyword in call.keywords)
