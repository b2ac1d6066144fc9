"""A public name that a package no longer has."""

import ast
import re
from collections.abc import Callable, Iterator
from functools import cache

from reviewer.languages.python.checks.breakage.bindings import Lost, bindings, lost_names
from reviewer.languages.python.checks.breakage.resolver import Resolver
from reviewer.languages.python.edits import Function, Side, python_files
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding, Severity
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading
from reviewer.reading.version import text_of


def check(reading: Reading) -> Iterator[Finding]:
    resolver, sides = Resolver(reading), {file.source.old_path: file.old for file in python_files(reading)}

    @cache
    def exports(path: str) -> set[str]:
        return _exports((sides.get(path) or Side(text_of(reading.change.base.blob(path)))).pruned, path)

    groups: dict[Severity, dict[str, Lost]] = {}
    for lost in lost_names(reading):
        severity = _severity(lost, reading, resolver, exports) if lost.file.role == "implementation" else None
        if severity and resolver.lacks((lost.file.source.old_path, lost.name)):
            groups.setdefault(severity, {}).setdefault(lost.name, lost)
    if not groups:
        return
    severity = "medium" if "medium" in groups else "low"
    names = list(groups[severity])
    first = groups[severity][names[0]]
    path = first.file.source.old_path
    places = {lost.file.source.old_path for lost in groups[severity].values()}
    yield Finding(
        check="api-removed",
        severity=severity,
        path=path,
        line=first.node.lineno,
        in_base=True,
        title="Public name removed",
        message=f"{listing([code(name) for name in names])} {'are' if names[1:] else 'is'} gone from "
        f"{listing([code(place) for place in sorted(places)], 2)}.",
        question="Could code outside this repository depend on that?",
        fingerprint=fingerprint(*sorted(names)),
    )


def _severity(
    lost: Lost, reading: Reading, resolver: Resolver, exports: Callable[[str], set[str]]
) -> Severity | None:
    path, (owner, _, member) = lost.file.source.old_path, lost.name.partition(".")
    folders = path.split("/")[:-1]
    inits = ("/".join([*folders[:depth], "__init__.py"]) for depth in range(1, len(folders) + 1))
    packages = [init for init in inits if init in reading.change.base]
    if not packages or not owner[0].isalpha() or member.startswith("_"):
        return None
    if not member and any(
        owner in resolver.bindings(init) for init in packages if not path.endswith("__init__.py")
    ):
        return None
    if not isinstance(lost.node, (Function, ast.ClassDef)) and owner not in exports(path):
        return None
    if owner in exports(packages[0]) and (member or path == packages[0]) and _is_public(packages[0]):
        was_announced = "deprecat" in ast.unparse(lost.node).lower()
        return "low" if was_announced else "medium"
    if _is_public(path) and path in packages and not member and "__all__" in bindings(lost.file.old.pruned):
        return "medium" if owner in exports(path) else "low"
    return "low" if _is_public(path) else None


def _is_public(path: str) -> bool:
    return not re.search(r"(^|/)(_(?!_init__)|internal\b)", path)


def _exports(tree: ast.Module, path: str) -> set[str]:
    """`__all__`, or else what a package's `__init__` defines or takes from its own modules."""
    bound = bindings(tree)
    if "__all__" in bound:
        return {str(node.value) for node in ast.walk(bound["__all__"]) if isinstance(node, ast.Constant)}
    if not path.endswith("/__init__.py"):
        return set()
    return {
        name
        for name, node in bound.items()
        if isinstance(node, (Function, ast.ClassDef))
        or (
            isinstance(node, ast.ImportFrom)
            and (node.level or (node.module or "").split(".")[0] in path.split("/"))
        )
    }
