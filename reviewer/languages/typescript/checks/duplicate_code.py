"""A new copy of a function that is still there."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.table import LANGUAGES as ALL_LANGUAGES
from reviewer.languages.typescript.checks.scripts import Script, scripts
from reviewer.languages.typescript.checks.sightings import Sighting, gathered
from reviewer.languages.typescript.definitions import CLASSES, definition_in
from reviewer.languages.typescript.nodes import FUNCTIONS, line_of, nodes_in, parts
from reviewer.languages.typescript.parse import parse, text_of
from reviewer.languages.typescript.walker import walk
from reviewer.measurement.roles import path_role
from reviewer.measurement.samples import is_sample
from reviewer.model.results import Finding, Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.version import text_of as text_of_blob

_LEAST_STATEMENTS, _MEDIUM_STATEMENTS, _LEAST_UNITS = 3, 6, 40
_MAX_FUNCTIONS, _MAX_HOLDERS = 300, 8
# Committed build output, such as `deno_dist/`, repeats its source by design.
_BUILT = re.compile(r"(^|/)(\w+[_-])?(dist|build|out)([_-]\w+)?/")
_GLOBS = [
    f"*{suffix}" for entry in ALL_LANGUAGES if entry.family == "typescript" for suffix in entry.suffixes
]


class _Function(NamedTuple):
    path: str
    name: str
    node: Node
    body: Node


def check(reading: Reading) -> Iterable[Finding]:
    return gathered("duplicate-code", _copies(reading), "Could both places share one version?")


def _copies(reading: Reading) -> Iterator[Sighting]:
    added = [function for script in scripts(reading, "implementation") for function in _added(script)]
    probes = {f: _probes(f) for f in added[:_MAX_FUNCTIONS] if _is_substantial(f)}
    paths = reading.head_files_holding(
        {p for found in probes.values() for p in found}, *_GLOBS, whole_words=False
    )
    paths = [
        path
        for path in paths
        if path_role(path) == "implementation" and not is_sample(path) and not _BUILT.search(path)
    ]
    texts = {path: text_of_blob(reading.change.head.blob(path)) for path in paths}
    new = {(function.path, function.name) for function in added}
    parsed: dict[str, list[_Function]] = {}
    for function, lines in probes.items():
        shared = {
            p: sum(text.count(line) > (p == function.path) for line in lines) for p, text in texts.items()
        }
        holders = [path for path in sorted(shared, key=lambda path: -shared[path]) if shared[path]]
        for path in holders[:_MAX_HOLDERS]:
            if path not in parsed:
                parsed[path] = list(_functions(path, parse(texts[path].encode(), path)))
        others = (other for path in holders[:_MAX_HOLDERS] for other in parsed[path])
        # Of two new twins, the later is the copy.
        others = (o for o in others if (o.path, o.name) not in new or _place(o) < _place(function))
        if original := next((other for other in others if _is_same(function, other)), None):
            severity: Severity = "medium" if _statement_count(function) >= _MEDIUM_STATEMENTS else "low"
            message = f"{code(function.name)} repeats {code(original.name)} in {code(original.path)}."
            yield Sighting(function.path, line_of(function.node), severity, "Copied code", message)


def _added(script: Script) -> list[_Function]:
    """A function that only moved is not among a comparison's additions."""
    comparison = script.source.comparison
    names = {definition.name for definition in comparison.added} if comparison else set()
    if not names or _BUILT.search(script.path) or not script.is_read:
        return []
    return [function for function in _functions(script.path, script.new) if function.name in names]


def _functions(path: str, scope: Node | None, prefix: str = "") -> Iterator[_Function]:
    for name, node in filter(None, map(definition_in, parts(scope))):
        body = node.child_by_field_name("body")
        if node.type in CLASSES:
            yield from _functions(path, body, f"{prefix}{name}.")
        elif body and node.type in FUNCTIONS and name != "constructor" and not node.has_error:
            yield _Function(path, prefix + name, node, body)


def _place(function: _Function) -> tuple[str, int]:
    return function.path, line_of(function.node)


def _statement_count(function: _Function) -> int:
    return sum(node.type.endswith(("_statement", "_declaration")) for node in nodes_in(function.body))


def _is_substantial(function: _Function) -> bool:
    return (
        _statement_count(function) >= _LEAST_STATEMENTS and len(walk([function.body]).units) >= _LEAST_UNITS
    )


def _probes(function: _Function) -> list[str]:
    """The longest stretches of a line that a copy has too, whatever it calls its variables."""
    breaks = "|".join([r"[\n;]|//.*|/\*.*", *(rf"\b{re.escape(name)}\b" for name in _own_names(function))])
    stretches = map(str.strip, re.split(breaks, text_of(function.body)))
    return sorted((s for s in stretches if s[8:] and s.isprintable() and s[0] != "*"), key=len)[-3:]


def _is_same(this: _Function, that: _Function) -> bool:
    return len(parts(this.body)) == len(parts(that.body)) and _shape(this) == _shape(that)


def _own_names(function: _Function) -> set[str]:
    bound = (
        node.child_by_field_name("name") or node.child_by_field_name("pattern")
        for node in nodes_in(function.node)
        if node.type in ("variable_declarator", "required_parameter", "optional_parameter")
    )
    parameters = parts(function.node.child_by_field_name("parameters"))
    return {text_of(node) for node in (*parameters, *bound) if node and node.type == "identifier"}


def _shape(function: _Function) -> list[str]:
    """The body, with parameters and local variables numbered in place of their names."""
    own = {f"Name {name}" for name in _own_names(function)}
    numbers: dict[str, int] = {}
    tree = walk([function.body]).tree
    return [str(numbers.setdefault(unit, len(numbers))) if unit in own else unit for unit in tree]
