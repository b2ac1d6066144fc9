"""Type checking turned off for a file, or made looser in a `tsconfig.json`."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from tree_sitter import Node

from reviewer.languages.typescript.checks.scripts import scripts
from reviewer.languages.typescript.checks.sightings import Sighting, gathered
from reviewer.languages.typescript.nodes import line_of, parts
from reviewer.languages.typescript.parse import parse, text_of
from reviewer.model.results import Finding, Severity
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

TSCONFIG = re.compile(r"(^|/)tsconfig[^/]*\.json$")
_NOCHECK = re.compile(r"///?\s*@ts-nocheck\b")
_UNDER_STRICT = (
    *("noImplicitAny", "noImplicitThis", "strictNullChecks", "strictFunctionTypes", "strictBindCallApply"),
    *("strictPropertyInitialization", "strictBuiltinIteratorReturn", "useUnknownInCatchVariables"),
)
# Each option with its stricter value.
_OPTIONS = dict.fromkeys(
    (
        *("strict", *_UNDER_STRICT, "checkJs", "noEmitOnError", "noUnusedLocals", "noUnusedParameters"),
        *(
            "noImplicitReturns",
            "noImplicitOverride",
            "noFallthroughCasesInSwitch",
            "noUncheckedIndexedAccess",
        ),
        *("exactOptionalPropertyTypes", "noPropertyAccessFromIndexSignature"),
    ),
    True,
) | dict.fromkeys(("noCheck", "suppressImplicitAnyIndexErrors", "suppressExcessPropertyErrors"), False)
_SOURCE = re.compile(r"(^|/)src/|\.[cm]?tsx?$")
_TITLE = "Type checking loosened"


def check(reading: Reading) -> Iterable[Finding]:
    configs = [f for f in reading.files if TSCONFIG.search(f.path) and f.role == "config"]
    found = [*_unchecked_files(reading), *(sighting for file in configs for sighting in _loosened(file))]
    return gathered("ci-loosened", found, "What would fail without this?")


def _unchecked_files(reading: Reading) -> Iterator[Sighting]:
    for script in scripts(reading, "implementation", "test"):
        source = script.source
        comment = "@ts-nocheck" in source.new.text and script.is_read and _nocheck(script.new)
        if comment and not _nocheck(script.old):
            is_grave = source.status != "added" or source.role == "implementation"
            title, message = "Checks turned off for a file", "`@ts-nocheck` applies to the whole file."
            yield Sighting(script.path, line_of(comment), "medium" if is_grave else "low", title, message)


def _nocheck(root: Node) -> Node | None:
    """The compiler heeds it only in a line comment above all code."""
    for node in root.children:
        if node.type not in ("comment", "hash_bang_line"):
            break
        if _NOCHECK.match(text_of(node)):
            return node
    return None


def _settings(text: str) -> dict[str, Any]:
    """With its comments and trailing commas, the file is a JavaScript expression. Empty if it is none."""
    root = parse(f"({text}\n)".encode(), "tsconfig.js")
    try:
        settings = {} if root.has_error else _value(parts(parts(parts(root)[0])[0])[0])
    except ValueError:
        return {}
    return settings if isinstance(settings, dict) else {}


def _value(node: Node) -> Any:
    if node.type == "object":
        return {str(_value(key)): _value(value) for key, value in map(parts, parts(node))}
    return list(map(_value, parts(node))) if node.type == "array" else json.loads(text_of(node))


def _loosened(file: SourceFile) -> Iterator[Sighting]:
    old, new = _settings(file.old.text), _settings(file.new.text)
    before, after = old.get("compilerOptions", {}), new.get("compilerOptions", {})
    if not (old and new and isinstance(before, dict) and isinstance(after, dict)):
        return
    # An option may have moved to the file that this one extends, or to those that it refers to.
    may_inherit = new.get("extends") or new.get("references")
    for option, strict in _OPTIONS.items():
        was, now = (
            side.get(option, side.get("strict") if option in _UNDER_STRICT else None)
            for side in (before, after)
        )
        if option in _UNDER_STRICT and option not in after and (option not in before or now):
            continue
        is_unset = now is None and was is True and strict and not may_inherit
        is_reversed = now is (not strict) and (
            was is strict or (was is None and (old.get("extends") or not strict))
        )
        if is_unset or is_reversed:
            severity: Severity = "low" if was is None and strict else "medium"
            message = f"{code(option)} is {'no longer set' if is_unset else f'now `{json.dumps(now)}`'}."
            yield _at(file, option, severity, message)
    excluded = [entry for entry in _listed(new, "exclude") if entry not in _listed(old, "exclude")]
    if excluded := [entry for entry in excluded if _SOURCE.search(entry) and ".config." not in entry]:
        yield _at(
            file, excluded[0], "low", f"`exclude` gains {listing([code(entry) for entry in excluded])}."
        )


def _listed(settings: dict[str, Any], key: str) -> list[str]:
    return list(map(str, settings[key])) if isinstance(settings.get(key), list) else []


def _at(file: SourceFile, name: str, severity: Severity, message: str) -> Sighting:
    """At the name's line in the head, or else in the base."""
    for in_base, text in enumerate((file.new.text, file.old.text)):
        for number, line in enumerate(text.split("\n"), 1):
            if f'"{name}"' in line.partition("//")[0]:
                return Sighting(
                    file.old_path if in_base else file.path, number, severity, _TITLE, message, bool(in_base)
                )
    return Sighting(file.path, 1, severity, _TITLE, message)
