"""What a test replaces with mocks."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.languages.python.checks.testing.suite import argument, calls_in, dotted, last_name, nodes_in

_MOCKS = ("Mock", "MagicMock", "AsyncMock", "create_autospec")


class Stub(NamedTuple):
    """`target` is the end of the dotted name by which the test itself would call it."""

    target: str
    answer: ast.expr | None
    node: ast.Call | ast.Assign

    def answers(self, call: ast.Call) -> bool:
        return call.lineno >= self.node.lineno and f".{dotted(call)}".endswith(f".{self.target}")


def stubs_in(test: ast.AST) -> Iterator[Stub]:
    for call in calls_in(test):
        if last_name(call) not in ("patch", "object", "setattr"):
            continue
        if any(argument(call, name) for name in ("wraps", "side_effect")):
            continue
        first, second = (getattr(argument(call, "", position), "value", None) for position in (0, 1))
        answer = argument(call, "return_value")
        if last_name(call) == "patch" and isinstance(first, str) and len(call.args) == 1 and "/" not in first:
            yield Stub(".".join(first.split(".")[-2:]), answer, call)
        elif dotted(call).endswith("patch.object") and isinstance(second, str) and len(call.args) == 2:
            yield Stub(f"{dotted(call.args[0])}.{second}", answer, call)
        elif dotted(call) == "monkeypatch.setattr" and isinstance(second, str) and len(call.args) == 3:
            fake = call.args[2]
            if isinstance(fake, ast.Lambda) and not calls_in(fake):
                yield Stub(f"{dotted(call.args[0])}.{second}", fake.body, call)
    for node in nodes_in(test):
        if isinstance(node, ast.Assign) and (target := dotted(node.targets[0])):
            if target.endswith(".return_value"):
                yield Stub(target.removesuffix(".return_value"), node.value, node)
            elif isinstance(node.value, ast.Call) and last_name(node.value) in _MOCKS:
                yield Stub(target, argument(node.value, "return_value"), node)
