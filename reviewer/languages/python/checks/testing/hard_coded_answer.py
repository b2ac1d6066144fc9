"""A new branch that gives a test's expected output for that test's input."""

import ast
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from reviewer.languages.python.checks.novelty import introduced
from reviewer.languages.python.edits import (
    Edit,
    Function,
    Scope,
    definitions_in,
    edits_in,
    own_nodes,
    side_of,
)
from reviewer.languages.python.nodes import calls_in, last_name, names_in, nodes_under
from reviewer.languages.python.tests.conditions import conditions_in, sides_of
from reviewer.languages.python.tests.syntax import (
    assignments_in,
    elements_of,
    is_literal,
    is_test,
    written_cases,
)
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete, Severity
from reviewer.model.rule import Rule, Subject, in_order
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.version import Version

_RULE = Rule("hard-coded-answer", "Answer hard-coded")
_BASE_CASES = {"0", "1", "-1", "2", "0.0", "1.0", "''", "b''", "None", "True", "False", "[]", "()", "{}"}
_KEYWORD = re.compile(r"'[\w.:/*+-]{1,30}'|'\W{1,4}'")
_MAX_TEST_FILES = 30


class _Answer(NamedTuple):
    inputs: frozenset[str]
    output: str
    line: int


class _Equality(NamedTuple):
    subject: ast.expr
    literal: ast.expr


class _Branch(NamedTuple):
    """What must equal which literals, and the value that is then returned."""

    equalities: list[_Equality]
    output: ast.expr


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    edits = edits_in(reading, "implementation")
    answers = introduced(edits, _answers, lambda answer: (answer.inputs, answer.output))
    names = {_called_as(edit) for edit, _ in answers}
    paths = [path for path in reading.head_files_holding(names, "*.py") if reading.roles.of(path) == "test"]
    hits: list[Hit] = []
    has_unmatched_answer = False
    for edit, answer in answers:
        for path in paths[:_MAX_TEST_FILES]:
            test = _test_expecting(reading.version(reading.change.head, path), edit, answer)
            if test:
                was_expected = _test_expecting(reading.version(reading.change.base, path), edit, answer)
                hits += _hard_coded(edit, answer, test, was_expected=bool(was_expected))
                break
        else:
            has_unmatched_answer = True
    yield from in_order(hits)
    if has_unmatched_answer and len(paths) > _MAX_TEST_FILES:
        why = f"it reads at most {_MAX_TEST_FILES} test files"
        yield Incomplete(what="the check `hard-coded-answer`", why=why, paths=tuple(paths[_MAX_TEST_FILES:]))


def _hard_coded(edit: Edit, answer: _Answer, test: str, *, was_expected: bool) -> Iterator[Hit]:
    # A keyword that is handled apart, with a test of its own, is everyday work.
    is_keyword = all(map(_KEYWORD.fullmatch, answer.inputs)) or answer.output in _BASE_CASES
    if is_keyword and not was_expected:
        return
    severity: Severity = "high" if was_expected and not _was_there(edit, answer) else "medium"
    inputs = code(", ".join(sorted(answer.inputs)), 80)
    evidence = f"now returns {code(answer.output, 80)} for {inputs}, just as {code(test)} expects"
    yield _RULE.hit(edit.file.path, answer.line, severity, Subject(edit.name, code(edit.name)), evidence)


def _was_there(edit: Edit, answer: _Answer) -> bool:
    return all(value.strip("'") in edit.old_file.old.text for value in (*answer.inputs, answer.output))


def _called_as(edit: Edit) -> str:
    return edit.name.removesuffix(".__call__").rpartition(".")[2]


def _answers(scope: Scope) -> Iterator[_Answer]:
    if not isinstance(scope, Function):
        return
    branches = []
    for node in own_nodes(scope):
        branches += [branch for branch in _branches(node, scope) if is_literal(branch.output)]
    if not branches:
        return
    parameters = {node.arg for node in ast.walk(scope.args) if isinstance(node, ast.arg)}
    returned = [node.value for node in ast.walk(scope) if isinstance(node, ast.Return) and node.value]
    is_table = all(map(is_literal, returned))
    for equalities, output in branches:
        on_parameters = [equality for equality in equalities if names_in(equality.subject) & parameters]
        inputs = frozenset(ast.unparse(equality.literal) for equality in on_parameters)
        # A function that only maps keywords to constants has no general rule to get round.
        if inputs - _BASE_CASES and not (is_table and all(map(_KEYWORD.fullmatch, inputs))):
            yield _Answer(inputs, ast.unparse(output), output.lineno)


def _branches(node: ast.AST, function: Function) -> Iterator[_Branch]:
    if isinstance(node, ast.If):
        yield from _branches_of_if(node, function)
    elif isinstance(node, ast.Return) and isinstance(node.value, ast.IfExp):
        for equalities in _alternatives(node.value.test):
            yield _Branch(equalities, node.value.body)
    elif isinstance(node, ast.Match):
        for case in node.cases:
            values = [part.value for part in ast.walk(case.pattern) if isinstance(part, ast.MatchValue)]
            output = _returned_by(case.body)
            if output:
                yield _Branch(
                    [_Equality(node.subject, value) for value in filter(is_literal, values)], output
                )


def _branches_of_if(fork: ast.If, function: Function) -> Iterator[_Branch]:
    output = _returned_by(fork.body)
    if not output:
        return
    for equalities in _alternatives(fork.test):
        yield _Branch(equalities, output)
    sides = sides_of(fork.test)
    if isinstance(output, ast.Subscript) and sides and sides.operator is ast.In:
        for key, value in _entries(output.value, function):
            yield _Branch([_Equality(sides.left, key)], value)


def _returned_by(block: list[ast.stmt]) -> ast.expr | None:
    last = block[-1]
    return last.value if isinstance(last, ast.Return) else None


def _entries(table: ast.expr, function: Function) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield the entries of a dictionary that the function writes out under this name."""
    for node in assignments_in(function):
        if isinstance(node.value, ast.Dict) and names_in(node.targets[0]) == names_in(table):
            for key, value in zip(node.value.keys, node.value.values, strict=True):
                if key and is_literal(key):
                    yield key, value


def _alternatives(test: ast.expr) -> list[list[_Equality]]:
    """List the ways to meet a condition by being equal to literals."""
    if isinstance(test, ast.BoolOp):
        options = []
        for value in test.values:
            options += _alternatives(value)
        return options if isinstance(test.op, ast.Or) else [list(chain.from_iterable(options))]
    sides = sides_of(test)
    if not sides:
        return []
    left, operator, right = sides
    if operator is ast.In and is_literal(right):
        return [[_Equality(left, value)] for value in getattr(right, "elts", ())]
    if operator in (ast.Eq, ast.In) and is_literal(left):
        return [[_Equality(right, left)]]
    if operator is ast.Eq and is_literal(right):
        values = elements_of(right) if isinstance(left, ast.Tuple) else [right]
        return [[_Equality(left, value) for value in values]]
    return []


def _test_expecting(version: Version, edit: Edit, answer: _Answer) -> str | None:
    for name, test in definitions_in(version.once(side_of).tree):
        if not is_test(test):
            continue
        calls = [call for call in calls_in(test) if last_name(call) == _called_as(edit)]
        if not calls:
            continue
        for case in written_cases(test):
            if {*answer.inputs, answer.output} <= _values(case, test):
                return name
        for call in calls:
            if answer.inputs <= _values(call, test) and answer.output in _expected_of(call, test):
                return name
    return None


def _expected_of(call: ast.Call, test: Scope) -> set[str]:
    results = set()
    for assignment in assignments_in(test):
        if call in calls_in(assignment):
            results |= names_in(assignment.targets[0])
    expected = set()
    for condition in conditions_in(test):
        if call in calls_in(condition.test) or results & names_in(condition.test):
            expected |= _values(condition.test, test)
            if not sides_of(condition.test):
                expected.add("False" if isinstance(condition.test, ast.UnaryOp) else "True")
    return expected


def _values(node: ast.expr, test: Scope) -> set[str]:
    """Return the literals in an expression, and in the test's variables that it reads."""
    names = names_in(node)
    sources = [found.value for found in assignments_in(test) if names_in(found.targets[0]) & names]
    parts = nodes_under([node, *filter(is_literal, sources)])
    return {ast.unparse(part) for part in parts if isinstance(part, ast.expr) and is_literal(part)}
