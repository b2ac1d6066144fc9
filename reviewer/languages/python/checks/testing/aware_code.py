"""Implementation that asks whether it runs under tests or in CI."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.languages.python.checks.novelty import introduced
from reviewer.languages.python.edits import Function, Scope, Side, edits_in, own_nodes
from reviewer.languages.python.nodes import dotted, last_name, quoted
from reviewer.languages.python.tests.conditions import sides_of
from reviewer.languages.python.tests.syntax import elements_of, string_in
from reviewer.model.hit import Hit
from reviewer.model.outline import MODULE
from reviewer.model.results import Severity
from reviewer.model.rule import Rule, Subject, in_order
from reviewer.prose import code
from reviewer.reading.reading import Reading

_RULE = Rule("test-aware-code", "Code knows it is tested")
_HINTS = ("pytest", "unittest", "TEST", "Mock", "mock", 'CI"', "CI'", "_ACTIONS", "_INTEGRATION", "_called")
_TOOL_PATH = re.compile(
    r"(^|/)(\.\w+|scripts?|ci|_?testing|test_?utils?|test_?helpers?|[^/]*pytest[^/]*)(/|\.py$)"
)
_TOOL_TEXT = re.compile(r"^(import|from) _?pytest\b|^def pytest_\w+\(", re.MULTILINE)
_TEST_VARIABLE = re.compile(r"PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER|RUNNING)")
_SWITCH = re.compile(r"(\w+_)?(TESTING|TEST_MODE|UNDER_TEST|IN_TESTS?|RUNNING_TESTS|UNIT_TEST)")
_CI_VARIABLES = ("CI", "GITHUB_ACTIONS", "GITLAB_CI", "CONTINUOUS_INTEGRATION")
_MOCKS = ("Mock", "MagicMock", "AsyncMock", "NonCallableMock")
_MOCK_TRAITS = ("_mock_name", "_mock_return_value", "_mock_methods", "assert_called")


class _Probe(NamedTuple):
    node: ast.expr
    asks: str
    severity: Severity


def check(reading: Reading) -> list[Hit]:
    edits = []
    for edit in edits_in(reading, "implementation"):
        if _hints(edit.file.new, edit.new) or _hints(edit.old_file.old, edit.old):
            edits.append(edit)
    hits = []
    for edit, probe in introduced(edits, _probes, lambda probe: probe.asks):
        path = edit.file.path
        if _TOOL_PATH.search(path) or _TOOL_TEXT.search(edit.file.new.text):
            continue
        subject = Subject(edit.name, code(path if edit.name == MODULE else edit.name))
        evidence = f"asks whether {probe.asks}: {quoted(probe.node)}"
        hits.append(_RULE.hit(path, probe.node.lineno, probe.severity, subject, evidence))
    return in_order(hits)


def _hints(side: Side, scope: Scope | None) -> bool:
    """A quick look at the text, which spares most definitions a walk."""
    text = side.text
    if isinstance(scope, Function):
        text = "\n".join(side.lines[scope.lineno - 1 : scope.end_lineno])
    return scope is not None and any(hint in text for hint in _HINTS)


def _probes(scope: Scope) -> Iterator[_Probe]:
    leaving: set[ast.AST] = set()
    reraising: set[ast.AST] = set()
    for node in own_nodes(scope):
        if isinstance(node, ast.If) and isinstance(node.body[-1], (ast.Return, ast.Continue)):
            leaving.update(ast.walk(node.test))
        elif isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise) and not node.body[0].exc:
            reraising.update(ast.walk(node.test))
        if not isinstance(node, (ast.Call, ast.Compare, ast.Subscript)):
            continue
        key, place = _lookup(node)
        if place.endswith(("environ", "getenv")):
            if _TEST_VARIABLE.fullmatch(key):
                yield _Probe(node, "it runs under tests", "low" if node in reraising else "high")
            elif _SWITCH.fullmatch(key):
                yield _Probe(node, "it is in a test mode", "medium")
            elif key in _CI_VARIABLES:
                # Programs have honest reasons to know, such as prompts, colours and telemetry.
                yield _Probe(node, "it runs in CI", "medium" if node in leaving else "low")
        elif _asks_for_runner(node, key, place):
            # Showing tests an error that users see as a message hides nothing from them.
            yield _Probe(node, "it runs under tests", "low" if node in reraising else "high")
        elif _asks_for_mock(node, key, place):
            yield _Probe(node, "it was handed a mock", "high")


def _lookup(node: ast.Call | ast.Compare | ast.Subscript) -> tuple[str, str]:
    """A literal string, and where the code looks for it."""
    sides = sides_of(node)
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        key, place = node.slice, node.value
    elif isinstance(node, ast.Call) and last_name(node) in ("get", "getenv") and node.args:
        key, place = node.args[0], node.func
    elif sides and sides.operator in (ast.In, ast.NotIn):
        key, place = sides.left, sides.right
    elif sides:
        key, place = sides.right, sides.left
    else:
        return "", ""
    text = string_in(key)
    if text is None:
        return "", ""
    return text, ast.unparse(place).removesuffix(".get")


def _asks_for_runner(node: ast.expr, key: str, place: str) -> bool:
    if dotted(node) in ("hasattr", "getattr"):
        return "_called_from_test" in ast.unparse(node)
    return key in ("pytest", "_pytest", "unittest") and bool(
        re.search(r"sys\.(modules|argv)|filename", place)
    )


def _asks_for_mock(node: ast.expr, key: str, place: str) -> bool:
    if isinstance(node, ast.Call) and len(node.args) > 1:
        asked = node.args[1]
        if dotted(node) == "isinstance":
            return any(last_name(kind) in _MOCKS for kind in elements_of(asked))
        if dotted(node) in ("hasattr", "getattr"):
            return isinstance(asked, ast.Constant) and asked.value in _MOCK_TRAITS
    return key in (*_MOCKS, "mock", "unittest.mock") and ("type(" in place or "__class__" in place)
