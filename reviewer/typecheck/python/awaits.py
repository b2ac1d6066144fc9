"""Coroutines that are used as if they had been awaited."""

import ast
import re

from reviewer.languages.python.nodes import last_name
from reviewer.prose import code
from reviewer.typecheck.fault import Diagnostic, Fault
from reviewer.typecheck.python import classes
from reviewer.typecheck.python.site import Site

_COROUTINE = r"`CoroutineType\["
_USES = {
    "unused-coroutine": _COROUTINE,
    "missing-attribute": f"^Object of type {_COROUTINE}",
    "not-subscriptable": f"object of type {_COROUTINE}",
    "not-iterable": f"^Object of type {_COROUTINE}.* is not iterable",
    "invalid-context-manager": f"^Object of type {_COROUTINE}.* with `with`",
    "redundant-condition": f"has type {_COROUTINE}",
    "unsupported-operator": _COROUTINE,
    # A coroutine is often passed on, so only a plain type shows that its result was meant.
    "invalid-explicit-return": rf"expected `(str|int|float|bool|bytes|dict|list)\b[^`]*`, found {_COROUTINE}",
    "invalid-argument-type": rf"Expected `(str|int|float|bool|bytes|dict|Sized)\b[^`]*`, found {_COROUTINE}",
}


def is_about_a_coroutine(diagnostic: Diagnostic) -> bool:
    pattern = _USES.get(diagnostic.rule)
    return pattern is not None and re.search(pattern, diagnostic.message) is not None


def missing_await(site: Site) -> Fault | None:
    nodes = [node for node in site.nodes() if isinstance(node, ast.expr) and site.starts_here(node)]
    # The coroutine's own coroutine came from a declaration, such as an `async def` in a protocol.
    if not nodes or any(isinstance(node, ast.Await) for node in nodes):
        return None
    call = _async_call(nodes, site)
    if call is None:
        return None
    name = last_name(call.func)
    definitions = classes.functions_named(name, site.project)
    # A decorator may run the coroutine, and a mock returns none.
    if any(map(classes.has_unknown_decorator, definitions)) or classes.is_patched_in(name, site.project):
        return None
    evidence = f"{code(name)} is async, and this line does not await it"
    if not any(node is call for node in site.nodes()):
        evidence = f"{code(name)} is async, and this line uses its result without awaiting it"
    fault = site.fault("bad-call", "Missing await", evidence, name, "project")
    raises = site.diagnostic.rule in ("missing-attribute", "not-subscriptable", "not-iterable")
    return fault if raises else fault._replace(can_pass_unnoticed=True)


def _async_call(nodes: list[ast.expr], site: Site) -> ast.Call | None:
    """Find the call that made the coroutine: in the statement, or where one of its variables was set."""
    if site.diagnostic.rule == "unused-coroutine":
        return nodes[0] if isinstance(nodes[0], ast.Call) else None
    parts = list(ast.walk(nodes[0]))
    variables = {part.id for part in parts if isinstance(part, ast.Name)}
    for node in ast.walk(site.enclosing_function or site.project.tree(site.path)):
        if isinstance(node, ast.Assign) and last_name(node.targets[0]) in variables:
            parts.append(node.value)
    for part in parts:
        if isinstance(part, ast.Call) and _is_async(last_name(part.func), site):
            return part
    # A dependency's function is not in the project's source.
    direct = [node for node in nodes if isinstance(node, ast.Call)]
    assigned = [part for part in parts[-1:] if isinstance(part, ast.Call)]
    return next(iter(assigned or direct[-1:]), None)


def _is_async(name: str, site: Site) -> bool:
    definitions = classes.functions_named(name, site.project) if name else []
    return any(isinstance(function, ast.AsyncFunctionDef) for function in definitions)
