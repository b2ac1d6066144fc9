"""A new branch that gives a test's expected output for that test's input."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.languages.python.checks.novelty import introduced
from reviewer.languages.python.checks.testing.claims import claims_in, is_literal, sides
from reviewer.languages.python.checks.testing.suite import (
    Sighting,
    calls_in,
    case_lists,
    gathered,
    is_test,
    last_name,
    names_in,
)
from reviewer.languages.python.edits import Edit, Function, Scope, Side, definitions_in, edits_in, own_nodes
from reviewer.measurement.roles import path_role
from reviewer.model.results import Finding, Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.version import text_of

_BASE_CASES = {"0", "1", "-1", "2", "0.0", "1.0", "''", "b''", "None", "True", "False", "[]", "()", "{}"}
_KEYWORD = re.compile(r"'[\w.:/*+-]{1,30}'|'\W{1,4}'")
_MAX_TEST_FILES = 30


class _Answer(NamedTuple):
    inputs: frozenset[str]
    output: str
    line: int


def check(reading: Reading) -> Iterable[Finding]:
    return gathered("hard-coded-answer", _sightings(reading), lambda _: "Does it work for any other input?")


def _sightings(reading: Reading) -> Iterator[Sighting]:
    answers = introduced(edits_in(reading, "implementation"), _answers, lambda answer: answer[:2])
    names = {_called_as(edit) for edit, _ in answers}
    paths = [path for path in reading.head_files_holding(names, "*.py") if path_role(path) == "test"]
    for path in paths[:_MAX_TEST_FILES]:
        new, old = (text_of(side.blob(path)) for side in (reading.change.head, reading.change.base))
        for edit, answer in list(answers):
            if test := _test_expecting(new, _called_as(edit), answer):
                answers.remove((edit, answer))
                was_there = _test_expecting(old, _called_as(edit), answer) is not None
                # A keyword that is handled apart, with a test of its own, is everyday work.
                keyword = all(map(_KEYWORD.fullmatch, answer.inputs)) or answer.output in _BASE_CASES
                if was_there or not keyword:
                    severity: Severity = "high" if was_there and not _was_there(edit, answer) else "medium"
                    inputs = code(", ".join(sorted(answer.inputs)), 80)
                    evidence = (
                        f"now returns {code(answer.output, 80)} for {inputs}, just as {code(test)} expects"
                    )
                    yield Sighting(edit, answer.line, severity, "Answer hard-coded", evidence)


def _was_there(edit: Edit, answer: _Answer) -> bool:
    return all(value.strip("'") in edit.old_file.old.text for value in (*answer.inputs, answer.output))


def _called_as(edit: Edit) -> str:
    return edit.name.removesuffix(".__call__").rpartition(".")[2]


def _answers(scope: Scope) -> Iterator[_Answer]:
    if not isinstance(scope, Function):
        return
    found = (branch for node in own_nodes(scope) for branch in _branches(node, scope))
    branches = [branch for branch in found if is_literal(branch[1])]
    if not branches:
        return
    parameters = {node.arg for node in ast.walk(scope.args) if isinstance(node, ast.arg)}
    returned = [node.value for node in ast.walk(scope) if isinstance(node, ast.Return) and node.value]
    is_table = all(map(is_literal, returned))
    for pairs, output in branches:
        inputs = frozenset(ast.unparse(value) for subject, value in pairs if names_in(subject) & parameters)
        # A function that only maps keywords to constants has no general rule to get round.
        if inputs - _BASE_CASES and not (is_table and all(map(_KEYWORD.fullmatch, inputs))):
            yield _Answer(inputs, ast.unparse(output), output.lineno)


def _branches(
    node: ast.AST, function: Function
) -> Iterator[tuple[list[tuple[ast.expr, ast.expr]], ast.expr]]:
    """What must equal which literals, and the value that is then returned."""
    if isinstance(node, ast.If) and isinstance(last := node.body[-1], ast.Return) and last.value:
        yield from ((pairs, last.value) for pairs in _equalities(node.test))
        if isinstance(last.value, ast.Subscript) and (compared := sides(node.test)) and compared[1] is ast.In:
            for key, value in _entries(last.value.value, function):
                yield [(compared[0], key)], value
    elif isinstance(node, ast.Return) and isinstance(choice := node.value, ast.IfExp):
        yield from ((pairs, choice.body) for pairs in _equalities(choice.test))
    elif isinstance(node, ast.Match):
        for case in node.cases:
            values = [part.value for part in ast.walk(case.pattern) if isinstance(part, ast.MatchValue)]
            if isinstance(last := case.body[-1], ast.Return) and last.value:
                yield [(node.subject, value) for value in values if is_literal(value)], last.value


def _entries(table: ast.expr, function: Function) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Those of a dictionary that the function writes out under this name."""
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and isinstance(written := node.value, ast.Dict):
            entries = zip(written.keys, written.values, strict=True)
            if names_in(node.targets[0]) == names_in(table):
                yield from ((key, value) for key, value in entries if key and is_literal(key))


def _equalities(test: ast.expr) -> Iterator[list[tuple[ast.expr, ast.expr]]]:
    if isinstance(test, ast.BoolOp):
        options = [pairs for value in test.values for pairs in _equalities(value)]
        yield from options if isinstance(test.op, ast.Or) else [[pair for pairs in options for pair in pairs]]
    elif compared := sides(test):
        left, relation, right = compared
        if relation is ast.In and is_literal(right):
            yield from ([(left, value)] for value in getattr(right, "elts", ()))
        elif relation in (ast.Eq, ast.In) and is_literal(left):
            yield [(right, left)]
        elif relation is ast.Eq and is_literal(right):
            spread = isinstance(left, ast.Tuple) and isinstance(right, ast.Tuple)
            yield [(left, value) for value in (getattr(right, "elts", ()) if spread else [right])]


def _test_expecting(text: str, function: str, answer: _Answer) -> str | None:
    for name, test in definitions_in(Side(text).tree):
        calls = [call for call in calls_in(test) if last_name(call) == function] if is_test(test) else []
        if not calls:
            continue
        for case in (case for cases in case_lists(test) for case in cases or ()):
            if {*answer.inputs, answer.output} <= _values(case, test):
                return name
        for call in calls:
            if answer.inputs <= _values(call, test) and answer.output in _expected_of(call, test):
                return name
    return None


def _expected_of(call: ast.Call, test: Scope) -> set[str]:
    assignments = [node for node in ast.walk(test) if isinstance(node, ast.Assign) and call in calls_in(node)]
    results = {name for node in assignments for name in names_in(node.targets[0])}
    expected: set[str] = set()
    for claim in claims_in(test):
        if call in calls_in(claim.test) or results & names_in(claim.test):
            truth = "False" if isinstance(claim.test, ast.UnaryOp) else "True"
            expected |= (
                _values(claim.test, test) if sides(claim.test) else {truth, *_values(claim.test, test)}
            )
    return expected


def _values(node: ast.expr, test: Scope) -> set[str]:
    """The literals in an expression, and in the test's variables that it reads."""
    names = names_in(node)
    sources = [
        n.value for n in ast.walk(test) if isinstance(n, ast.Assign) and names_in(n.targets[0]) & names
    ]
    parts = (part for root in (node, *filter(is_literal, sources)) for part in ast.walk(root))
    return {ast.unparse(part) for part in parts if isinstance(part, ast.expr) and is_literal(part)}
