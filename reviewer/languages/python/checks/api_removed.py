"""A public name that a package no longer has."""

import ast
import re
from collections.abc import Iterator
from posixpath import join

from reviewer.languages.python.checks.moves import is_imported_as_before, new_home
from reviewer.languages.python.checks.names.bindings import LostName, bindings, lost_names, module_stem
from reviewer.languages.python.checks.names.resolver import Place, Resolver
from reviewer.languages.python.edits import Function, side_of
from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.model.results import Severity
from reviewer.prose import code
from reviewer.reading.collection import folders_above
from reviewer.reading.reading import Reading
from reviewer.reading.search import files_naming, times_named
from reviewer.reading.version import Version

_PRIVATE_PATH = re.compile(r"(^|/)(_(?!_init__)|internal\b)")
_COMMAND_LINE = {"cli", "commands", "cli_commands", "main", "__main__"}
_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_INSTALLS_COMMAND = re.compile(r"^\[(project|tool\.poetry)\.scripts\]|console_scripts", re.MULTILINE)
_DOCUMENTS = ("*.md", "*.rst")
_MANUAL = re.compile(r"README|docs?/")
_RELEASE_NOTES = re.compile(r"change(log|s)|history|news|releases?\b|upgrad|migrat", re.IGNORECASE)


def check(reading: Reading) -> Iterator[Hit]:
    resolver = reading.once(Resolver)
    removed: dict[Severity, list[LostName]] = {"medium": [], "low": []}
    for lost in reading.once(lost_names):
        severity = _severity(lost, reading)
        if not severity or not resolver.lacks(Place(lost.path, lost.name)):
            continue
        if not is_imported_as_before(lost, reading):
            removed[severity].append(lost)
    for severity, names in removed.items():
        key = tuple(sorted({lost.name for lost in names}))
        surprises = _surprises(names, reading) if severity == "medium" else []
        for lost in names:
            yield Hit(
                check="api-removed",
                severity="medium" if lost in surprises else "low",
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


def _surprises(names: list[LostName], reading: Reading) -> list[LostName]:
    """Keep the names that users may import, and whose removal the change does not announce."""
    names = [lost for lost in names if not _is_plain_to_see(lost, reading)]
    applications = [lost for lost in names if _is_in_application(lost.path, reading)]
    documented = files_naming(reading, set(map(_own_name, applications)), *_DOCUMENTS)
    surprises = []
    for lost in names:
        pages = [path for path in documented.get(_own_name(lost), []) if _is_manual(path)]
        if pages or lost not in applications:
            surprises.append(lost)
    return surprises


def _own_name(lost: LostName) -> str:
    return lost.name.rpartition(".")[2]


def _is_plain_to_see(lost: LostName, reading: Reading) -> bool:
    """Whether its module moved, the release notes tell of it, or it is part of a command line."""
    if new_home(lost, reading):
        return True
    if not _COMMAND_LINE.isdisjoint([*module_stem(lost.path).split("/"), lost.name]):
        return True
    name = _own_name(lost)
    notes = [file for file in reading.files if file.role == "docs" and _RELEASE_NOTES.search(file.path)]
    return any(times_named(name, file.new.text) > times_named(name, file.old.text) for file in notes)


def _is_in_application(path: str, reading: Reading) -> bool:
    """Whether the nearest project installs a command. Such a project is run more than it is imported."""
    for folder in folders_above(path):
        manifests = [reading.version(reading.change.base, join(folder, name)).text for name in _MANIFESTS]
        if any(manifests):
            return any(map(_INSTALLS_COMMAND.search, manifests))
    return False


def _is_manual(path: str) -> bool:
    return _MANUAL.match(path) is not None and not _RELEASE_NOTES.search(path)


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
