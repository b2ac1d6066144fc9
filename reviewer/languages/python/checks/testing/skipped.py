"""A test that ran before the change, and is now skipped or allowed to fail."""

import ast
from collections.abc import Iterable, Iterator

from reviewer.languages.python.checks.testing.product import product_of
from reviewer.languages.python.checks.testing.skips import Skip, never_runs, skips_in
from reviewer.languages.python.checks.testing.suite import (
    Sighting,
    case_lists,
    case_text,
    gathered,
    is_test,
    quoted,
    suite_edits,
)
from reviewer.languages.python.edits import Edit, Function, Scope, definitions_in
from reviewer.model.outline import MODULE
from reviewer.model.results import Finding, Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading

_SET_UP = ("setUp", "setUpClass", "asyncSetUp", "setUpModule", "setup_method", "setup_class", "setup_module")


def check(reading: Reading) -> Iterable[Finding]:
    return gathered("test-skipped", _sightings(reading), lambda _: "Does it fail, and if so, why?")


def _sightings(reading: Reading) -> Iterator[Sighting]:
    with_code = product_of(reading).changed
    for edit in suite_edits(reading):
        # New code of the module's, or a new set-up method, can switch off old tests.
        reaches_others = edit.name == MODULE or edit.name.rpartition(".")[2] in _SET_UP
        if not edit.new or not (edit.old or reaches_others):
            continue
        if isinstance(edit.new, Function) and not (is_test(edit.new) or edit.new.name in _SET_UP):
            continue
        skips = [skip for skip in skips_in(edit.new) if skip.when != "on the setting"]
        if edit.old and skips:
            known = [(skip.when, skip.case) for skip in skips_in(edit.old)]
            cases = {"", *(case_text(case) for cases in case_lists(edit.old) for case in cases or ())}
            skips = [skip for skip in skips if (skip.when, skip.case) not in known and skip.case in cases]
        if skips and _ran(edit):
            skip = skips[0]
            severity: Severity = "high" if with_code and skip.when != "in CI" and not skip.case else "medium"
            yield Sighting(edit, skip.node.lineno, severity, "Test switched off", _evidence(skip))


def _ran(edit: Edit) -> bool:
    """Whether the definition was, or held, a test that no mark on it or around it switched off."""
    module = edit.old_file.old.tree
    scopes: dict[str, Scope] = {"": module, **dict(definitions_in(module))}
    own = "" if edit.old_name == MODULE else edit.old_name
    if isinstance(edit.new, Function) and not is_test(edit.new):
        own = own.rpartition(".")[0]
    for name, node in scopes.items():
        if is_test(node) and (not own or f"{name}.".startswith(f"{own}.")):
            steps = name.split(".")
            if not any(never_runs(scopes[".".join(steps[:depth])]) for depth in range(len(steps) + 1)):
                return True
    return False


def _evidence(skip: Skip) -> str:
    evidence = f"ran before, and now has {quoted(skip.node)}"
    if skip.case:
        return f"{evidence} on the case {code(skip.case, 80)}"
    if isinstance(skip.condition, ast.ExceptHandler):
        return f"{evidence} for when it raises"
    return f"{evidence} if {quoted(skip.condition)}" if skip.condition else evidence
