"""Finding the guards in a function: what stops it when its input or its caller is wrong."""

import ast
import builtins
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from reviewer.languages.python.edits import Edit, Function, Scope, own_nodes
from reviewer.languages.python.nodes import nodes_under, underlying_name
from reviewer.matching import words

_ACCESS = re.compile(
    r"permission|forbidden|unauthori[sz]ed|authori[sz]e|authenticated|csrf|access.?denied|compare_digest"
    r"|(login|auth|admin|staff)_required|requires?_(login|auth|admin|role|scope)|is_(admin|staff|superuser)"
    r"|(verify|check)_(signature|token|password|access|auth)|\ballowed\(|is_\w{0,20}allowed|\b40[13]\b",
    re.IGNORECASE,
)
_REFUSING_RESPONSE = re.compile(r"forbidden|\b40[013]\b", re.IGNORECASE)
_CHECKING = {"validate", "verify", "check", "ensure", "require", "assert", "raise", "enforce", "authorize"}
_NO_REFUSAL = {"NotImplementedError", "StopIteration", "StopAsyncIteration", "AttributeError", "ImportError"}
# A shorter string says too little to identify an error.
_MIN_MESSAGE_LENGTH = 12


class Guard(NamedTuple):
    edit: Edit
    kind: Literal["raise", "return", "assert", "call", "decorator"]
    # The exception, or what is called.
    name: str
    # The condition, call or decorator.
    test: ast.expr
    action: ast.stmt | None = None

    @property
    def text(self) -> str:
        return ast.unparse(self.test)

    @property
    def is_about_access(self) -> bool:
        if _ACCESS.search(self.name):
            return True
        return self.kind not in ("call", "decorator") and _asks_about_access(self.test)

    @property
    def messages(self) -> set[str]:
        strings = strings_in(self.action) if self.action else set()
        return {text for text in strings if len(text) >= _MIN_MESSAGE_LENGTH}

    @property
    def subjects(self) -> set[str]:
        """The variables and the attributes of `self` that the guard looks at."""
        nodes = list(ast.walk(self.test))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        names = set()
        for node in set(nodes) - called:
            if isinstance(node, ast.Name):
                names.add(node.id)
            elif isinstance(node, ast.Attribute) and underlying_name(node.value) == "self":
                names.add(node.attr)
        return {name for name in names - {"self", "cls"} if name.islower() and not hasattr(builtins, name)}


def strings_in(root: ast.AST) -> set[str]:
    constants = [node.value for node in ast.walk(root) if isinstance(node, ast.Constant)]
    return {value for value in constants if isinstance(value, str)}


def is_checking(name: str) -> bool:
    """Whether a name starts with a verb such as `validate`."""
    name_words = words(name)
    return bool(name_words) and name_words[0] in _CHECKING


def guards_in(edit: Edit, scope: Scope | None) -> Iterator[Guard]:
    if not isinstance(scope, Function):
        return
    for decorator in scope.decorator_list:
        name = underlying_name(decorator)
        if _ACCESS.search(name) or "validator" in name or "validates" in name:
            yield Guard(edit, "decorator", name, decorator)
    nodes = own_nodes(scope)
    # What a handler raises is an error passed on, and no guard.
    in_handlers = set(nodes_under(node for node in nodes if isinstance(node, ast.ExceptHandler)))
    for node in nodes:
        if node in in_handlers:
            continue
        if isinstance(node, ast.If):
            negated = ast.copy_location(ast.UnaryOp(ast.Not(), node.test), node.test)
            yield from _refusal(edit, node.test, node.body)
            yield from _refusal(edit, negated, node.orelse)
        elif isinstance(node, ast.Assert):
            yield Guard(edit, "assert", "AssertionError", node.test, node)
        elif isinstance(node, ast.Expr) and isinstance(node.value, (ast.Call, ast.Await)):
            name = underlying_name(node.value)
            # Most `ensure_…` functions make something so, and refuse nothing.
            only_prepares = "ensure" in name and not re.search("valid|safe|permi|auth", name)
            if is_checking(name) and not only_prepares:
                yield Guard(edit, "call", name, node.value)


def _refusal(edit: Edit, test: ast.expr, block: list[ast.stmt]) -> Iterator[Guard]:
    if not block:
        return
    last = block[-1]
    if isinstance(last, ast.Raise):
        error = underlying_name(last.exc)
        was_caught_earlier = isinstance(last.exc, ast.Name) and error.islower()
        if not was_caught_earlier and error not in _NO_REFUSAL:
            yield Guard(edit, "raise", error, test, last)
    elif isinstance(last, ast.Expr) and underlying_name(last.value) == "abort":
        yield Guard(edit, "raise", "abort", test, last)
    elif isinstance(last, ast.Return) and len(block) <= 2:
        is_denial = isinstance(test, ast.UnaryOp) and _asks_about_access(test)
        if is_denial or _REFUSING_RESPONSE.search(ast.unparse(last)):
            yield Guard(edit, "return", underlying_name(last.value), test, last)


def _asks_about_access(condition: ast.expr) -> bool:
    # A `permission` that is merely looked at is data.
    without_nouns = re.sub(r"(?i)\bpermissions?\b", "", ast.unparse(condition))
    return _ACCESS.search(without_nouns) is not None
