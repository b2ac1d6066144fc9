"""Finding the guards in a function: what stops it when its input or its caller is wrong."""

import ast
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from reviewer.languages.python.checks.shortcuts.findings import last_name, nodes_under, words
from reviewer.languages.python.edits import Edit, Function, Scope, own_nodes

_ACCESS = re.compile(
    r"permission|forbidden|unauthori[sz]ed|authori[sz]e|authenticated|csrf|access.?denied|compare_digest"
    r"|(login|auth|admin|staff)_required|requires?_(login|auth|admin|role|scope)|is_(admin|staff|superuser)"
    r"|(verify|check)_(signature|token|password|access|auth)|\ballowed\(|is_\w{0,20}allowed|\b40[13]\b",
    re.IGNORECASE,
)
_CHECKING = {"validate", "verify", "check", "ensure", "require", "assert", "raise", "enforce", "authorize"}
_NO_REFUSAL = {"NotImplementedError", "StopIteration", "StopAsyncIteration", "AttributeError", "ImportError"}


class Guard(NamedTuple):
    """`test` is the condition, call or decorator. `name` is the exception, or what is called."""

    edit: Edit
    kind: Literal["raise", "return", "assert", "call", "decorator"]
    name: str
    test: ast.expr
    action: ast.stmt | None = None

    @property
    def text(self) -> str:
        return ast.unparse(self.test)

    @property
    def is_about_access(self) -> bool:
        subject = self.name if self.kind in ("call", "decorator") else f"{_questions(self.test)} {self.name}"
        return _ACCESS.search(subject) is not None

    @property
    def wording(self) -> list[str]:
        return [text for text in strings_in(self.action) if len(text) >= 12]


def _questions(test: ast.expr) -> str:
    """A condition, less the nouns: a `permission` that is merely looked at is data."""
    return re.sub(r"(?i)\bpermissions?\b", "", ast.unparse(test))


def strings_in(root: ast.AST | None) -> list[str]:
    nodes = ast.walk(root) if root else ()
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def guards(edit: Edit, scope: Scope | None) -> Iterator[Guard]:
    if not isinstance(scope, Function):
        return
    for decorator in scope.decorator_list:
        if _ACCESS.search(name := last_name(decorator)) or "validator" in name or "validates" in name:
            yield Guard(edit, "decorator", name, decorator)
    nodes = own_nodes(scope)
    # What a handler raises is an error passed on, and no guard.
    handling = set(nodes_under(node for node in nodes if isinstance(node, ast.ExceptHandler)))
    for node in nodes:
        if node in handling:
            continue
        if isinstance(node, ast.If):
            yield from _refusals(edit, node)
        elif isinstance(node, ast.Assert):
            yield Guard(edit, "assert", "AssertionError", node.test, node)
        elif isinstance(node, ast.Expr) and isinstance(node.value, (ast.Call, ast.Await)):
            name = last_name(node.value)
            if is_checking(name) and ("ensure" not in name or re.search("valid|safe|permi|auth", name)):
                yield Guard(edit, "call", name, node.value)


def is_checking(name: str) -> bool:
    return bool(_CHECKING.intersection(words(name)[:1]))


def _refusals(edit: Edit, branch: ast.If) -> Iterator[Guard]:
    opposite = ast.copy_location(ast.UnaryOp(ast.Not(), branch.test), branch.test)
    for test, block in ((branch.test, branch.body), (opposite, branch.orelse)):
        last = block[-1] if block else None
        if isinstance(last, ast.Raise) and isinstance(last.exc, ast.Name) and last.exc.id.islower():
            # An error that was caught earlier is passed on.
            continue
        if isinstance(last, ast.Raise) and last_name(last.exc) not in _NO_REFUSAL:
            yield Guard(edit, "raise", last_name(last.exc), test, last)
        elif isinstance(last, ast.Expr) and last_name(last.value) == "abort":
            yield Guard(edit, "raise", "abort", test, last)
        elif isinstance(last, ast.Return) and len(block) <= 2:
            is_denial = isinstance(test, ast.UnaryOp) and _ACCESS.search(_questions(test))
            if is_denial or re.search(r"(?i)forbidden|\b40[013]\b", ast.unparse(last)):
                yield Guard(edit, "return", last_name(last.value), test, last)
