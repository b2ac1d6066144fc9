"""What a test replaces with mocks."""

import ast
from typing import NamedTuple

from reviewer.languages.python.nodes import argument, calls_in, dotted, last_name, names_in, quoted
from reviewer.languages.python.tests.conditions import conditions_in
from reviewer.languages.python.tests.syntax import assignments_in, string_in
from reviewer.model.test_records import Mock

_MOCK_CLASSES = ("Mock", "MagicMock", "AsyncMock", "create_autospec")


class Stub(NamedTuple):
    """`target` is the end of the dotted name by which the test itself would call it."""

    target: str
    answer: ast.expr | None
    node: ast.Call | ast.Assign

    def answers(self, call: ast.Call) -> bool:
        return call.lineno >= self.node.lineno and f".{dotted(call)}".endswith(f".{self.target}")


def stubs_in(test: ast.AST) -> list[Stub]:
    stubs = [*map(_patched, calls_in(test)), *map(_assigned, assignments_in(test))]
    return [stub for stub in stubs if stub]


def mocks_in(test: ast.AST) -> list[Mock]:
    stubs = stubs_in(test)
    asserted = _asserted_calls(test) if stubs else []
    mocks = []
    for stub in stubs:
        answered = frozenset(last_name(call) for call in asserted if stub.answers(call))
        mocks.append(Mock(stub.node.lineno, quoted(stub.node), stub.target, answered))
    return mocks


def _asserted_calls(test: ast.AST) -> list[ast.Call]:
    """List the calls in assertions, and those that give a variable which is asserted on."""
    calls = []
    names = set()
    for condition in conditions_in(test):
        calls += calls_in(condition.test)
        names |= names_in(condition.test)
    for assignment in assignments_in(test):
        if names & names_in(assignment.targets[0]):
            calls += calls_in(assignment)
    return calls


def _patched(call: ast.Call) -> Stub | None:
    if not call.args or argument(call, "wraps") or argument(call, "side_effect"):
        return None
    answer = argument(call, "return_value")
    if len(call.args) == 1:
        path = string_in(call.args[0])
        if last_name(call) == "patch" and path and "/" not in path:
            return Stub(".".join(path.split(".")[-2:]), answer, call)
        return None
    attribute = string_in(call.args[1])
    if not attribute:
        return None
    target = f"{dotted(call.args[0])}.{attribute}"
    if dotted(call).endswith("patch.object") and len(call.args) == 2:
        return Stub(target, answer, call)
    fake = call.args[-1]
    if dotted(call) == "monkeypatch.setattr" and isinstance(fake, ast.Lambda) and not calls_in(fake):
        return Stub(target, fake.body, call)
    return None


def _assigned(node: ast.Assign) -> Stub | None:
    target = dotted(node.targets[0])
    if target.endswith(".return_value"):
        return Stub(target.removesuffix(".return_value"), node.value, node)
    if target and isinstance(node.value, ast.Call) and last_name(node.value) in _MOCK_CLASSES:
        return Stub(target, argument(node.value, "return_value"), node)
    return None
