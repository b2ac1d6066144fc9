"""Which of the calls that ty rejects would really fail."""

import ast
import re

from reviewer.languages.python.nodes import last_name
from reviewer.prose import code, listing
from reviewer.typecheck.fault import Fault, Origin
from reviewer.typecheck.python import classes
from reviewer.typecheck.python.attributes import is_supplied
from reviewer.typecheck.python.site import Site

TITLES = {
    "missing-argument": "Missing argument",
    "unknown-argument": "No such argument",
    "too-many-positional-arguments": "Too many arguments",
    "parameter-already-assigned": "Argument given twice",
}
_CALLEE = re.compile(r" (?:of|to) (?:function |bound method |class |method )?`([\w.]+)`(?::.*)?$")
_CONSTRUCTORS = ("__init__", "__new__")
# With these, a model takes other arguments than its fields.
_RENAMES_FIELDS = re.compile(r"alias|mode='(before|wrap)'|pre=True|BaseSettings|\b(attrs?\.\w+|define)\b")


def bad_call(site: Site) -> Fault | None:
    diagnostic = site.diagnostic
    # Another member of the union may be the one that is called.
    if "union" in diagnostic.notes.lower() or "intersection" in diagnostic.notes.lower():
        return None
    match = _CALLEE.search(diagnostic.message)
    callee = match[1] if match else ""
    call = _call_at(site, callee)
    if call is None or (_unpacks(call) and diagnostic.rule != "unknown-argument"):
        return None
    origin = _origin_if_fixed(callee, call, site)
    if origin is None:
        return None
    name = last_name(call.func)
    shown = name if not callee or callee.endswith(_CONSTRUCTORS) else callee
    about_arguments = diagnostic.message[: match.start()] if match else diagnostic.message
    arguments = listing([code(argument) for argument in re.findall(r"`(\w+)`", about_arguments)])
    if diagnostic.rule == "too-many-positional-arguments":
        evidence = f"This call passes more positional arguments than {code(shown)} takes"
    elif not arguments:
        return None
    elif diagnostic.rule == "missing-argument":
        evidence = f"{code(shown)} needs {arguments}, which this call does not pass"
    elif diagnostic.rule == "unknown-argument":
        evidence = f"{code(shown)} takes no argument {arguments}"
    else:
        evidence = f"This call passes {arguments} to {code(shown)} twice"
    return site.fault("bad-call", TITLES[diagnostic.rule], evidence, name, origin)


def _call_at(site: Site, callee: str) -> ast.Call | None:
    """ty points at the call when an argument is missing, and otherwise at the argument."""
    calls = [node for node in site.nodes() if isinstance(node, ast.Call)]
    if site.diagnostic.rule == "missing-argument":
        calls = [call for call in calls if site.starts_here(call)]
    else:
        calls = [call for call in calls if _has_argument_here(call, site)]
    # In `a().b()`, both calls start in one place.
    named = [call for call in calls if last_name(call.func) == callee.rpartition(".")[2]]
    return next(reversed(named or calls), None)


def _has_argument_here(call: ast.Call, site: Site) -> bool:
    return any(map(site.starts_here, call.args)) or any(map(site.starts_here, call.keywords))


def _unpacks(call: ast.Call) -> bool:
    has_star = any(isinstance(argument, ast.Starred) for argument in call.args)
    return has_star or any(keyword.arg is None for keyword in call.keywords)


def _origin_if_fixed(callee: str, call: ast.Call, site: Site) -> Origin | None:
    """Say who defines what is called, unless it may have another signature at run time."""
    project = site.project
    called = last_name(call.func)
    owner, _, function = callee.rpartition(".")
    if not called or (isinstance(call.func, ast.Attribute) and is_supplied(called, site)):
        return None
    if not callee or function in _CONSTRUCTORS or classes.classes_named(callee, project):
        return _origin_of_constructor(called, owner, site)
    # A function that is held in a variable may be swapped for another.
    if called != function:
        return None
    if any(classes.has_member(node, function) for node in classes.descendants(owner, project) if owner):
        return _origin_of_overridden(function, owner, site)

    definitions = classes.functions_named(function, project)
    if any(map(classes.has_unknown_decorator, definitions)):
        return None
    is_own = bool(classes.classes_named(owner, project)) if owner else bool(definitions)
    if is_own:
        return "project"
    # An object of a library's private class is of some subclass, whose method may take more.
    return None if owner.startswith("_") else "unknown"


def _origin_of_overridden(function: str, owner: str, site: Site) -> Origin | None:
    """The object may be of a subclass. That makes no difference if they all take the same arguments."""
    project = site.project
    definitions = classes.classes_named(owner, project)
    signatures = set()
    for node in [*definitions, *classes.descendants(owner, project)]:
        for method in node.body:
            if isinstance(method, (ast.FunctionDef, ast.AsyncFunctionDef)) and method.name == function:
                if classes.has_unknown_decorator(method):
                    return None
                names = tuple(part.arg for part in ast.walk(method.args) if isinstance(part, ast.arg))
                signatures.add((names, len(method.args.defaults)))
    return "project" if definitions and len(signatures) == 1 else None


def _origin_of_constructor(called: str, owner: str, site: Site) -> Origin | None:
    project = site.project
    is_super = called in _CONSTRUCTORS
    definitions = classes.classes_named(owner if is_super else called, project)
    if not definitions:
        # `object` may stand for whichever class comes next, and `cls` for a subclass.
        return "unknown" if called == owner else None
    for node in classes.with_ancestors(definitions, project):
        if classes.has_unknown_decorator(node):
            return None
        methods = [method for method in node.body if isinstance(method, ast.FunctionDef)]
        constructors = [method for method in methods if method.name in _CONSTRUCTORS]
        if any(map(classes.has_unknown_decorator, constructors)):
            return None
        # ty names an inherited constructor, though this class has its own or a decorator may write one.
        if (constructors or node.decorator_list) and owner not in ("", node.name):
            return None
        if constructors and node.name == owner and not node.keywords:
            return "project"
        if classes.is_dynamic(node, project) or _RENAMES_FIELDS.search(ast.unparse(node)):
            return None
    return "project"
