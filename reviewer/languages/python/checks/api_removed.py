"""A public name that a package no longer has."""

import ast
import re
from collections.abc import Iterator

from reviewer.languages.python.checks.moves import is_imported_as_before, new_home
from reviewer.languages.python.checks.names.bindings import LostName, bindings, lost_names, module_stem
from reviewer.languages.python.checks.names.resolver import Place, Resolver
from reviewer.languages.python.edits import Function, side_of
from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.model.results import Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.version import Version

_PRIVATE_PATH = re.compile(r"(^|/)(_(?!_init__)|internal\b)")
_COMMAND_LINE = {"cli", "commands", "cli_commands", "main", "__main__"}


def check(reading: Reading) -> Iterator[Hit]:
    resolver = reading.once(Resolver)
    removed: dict[Severity, list[LostName]] = {"medium": [], "low": []}
    for lost in reading.once(lost_names):
        severity = _severity(lost, reading)
        if not severity or not resolver.lacks(Place(lost.path, lost.name)):
            continue
        if not is_imported_as_before(lost, reading):
            removed["low" if _is_no_surprise(lost, reading) else severity].append(lost)
    for severity, names in removed.items():
        key = tuple(sorted({lost.name for lost in names}))
        for lost in names:
            yield Hit(
                check="api-removed",
                severity=severity,
                path=lost.path,
                line=lost.node.lineno,
                in_base=True,
                title="Public name removed",
                message=_message(lost, reading),
                subject=code(lost.name),
                group=WHOLE_CHANGE,
                key=key,
            )


def _message(lost: LostName, reading: Reading) -> str:
    home = new_home(lost, reading)
    if home:
        return f"{code(lost.name)} moved from {code(lost.path)} to {code(home)}."
    return f"{code(lost.name)} is gone from {code(lost.path)}."


def _is_no_surprise(lost: LostName, reading: Reading) -> bool:
    """Whether its whole module went, or it belongs to a command line, which is run and not imported."""
    if lost.path not in reading.change.head:
        return True
    steps = [*module_stem(lost.path).split("/"), lost.name]
    return not _COMMAND_LINE.isdisjoint(steps)


def _severity(lost: LostName, reading: Reading) -> Severity | None:
    """Grade a lost name by how public it was. None is for one that was no part of a package's API."""
    name, _, method = lost.name.partition(".")
    if lost.file.role != "implementation" or not name[0].isalpha() or method.startswith("_"):
        return None
    inits = _inits_above(lost.path, reading)
    if not inits:
        return None
    # The name moved, and a package still offers it.
    if not method and not lost.path.endswith("__init__.py"):
        resolver = reading.once(Resolver)
        if any(name in resolver.bindings(init) for init in inits):
            return None
    is_exported = name in lost.file.source.old.once(_exports)
    if not is_exported and not isinstance(lost.node, (Function, ast.ClassDef)):
        return None

    top = reading.version(reading.change.base, inits[0])
    if (method or lost.path == top.path) and _is_public(top.path) and name in top.once(_exports):
        was_announced = "deprecat" in ast.unparse(lost.node).lower()
        return "low" if was_announced else "medium"
    if not _is_public(lost.path):
        return None
    if is_exported and not method and lost.path in inits and "__all__" in bindings(lost.file.old.pruned):
        return "medium"
    return "low"


def _inits_above(path: str, reading: Reading) -> list[str]:
    """List the `__init__.py` of each package that held a file in the base, the outermost first."""
    folders = path.split("/")[:-1]
    inits = ["/".join([*folders[:depth], "__init__.py"]) for depth in range(1, len(folders) + 1)]
    return [init for init in inits if init in reading.change.base]


def _is_public(path: str) -> bool:
    return _PRIVATE_PATH.search(path) is None


def _exports(module: Version) -> set[str]:
    """Return `__all__`, or else what a package's `__init__` defines or takes from its own modules."""
    bound = bindings(module.once(side_of).pruned)
    if "__all__" in bound:
        return {str(node.value) for node in ast.walk(bound["__all__"]) if isinstance(node, ast.Constant)}
    if not module.path.endswith("/__init__.py"):
        return set()
    return {name for name, node in bound.items() if _is_own(node, module.path)}


def _is_own(node: ast.stmt, path: str) -> bool:
    if isinstance(node, ast.ImportFrom):
        package = (node.module or "").partition(".")[0]
        return node.level > 0 or package in path.split("/")
    return isinstance(node, (Function, ast.ClassDef))
