"""Type checking turned off for a file, or made looser in a `tsconfig.json`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from reviewer.languages.trees import line_of, parts, text_of
from reviewer.languages.typescript.nodes import root_of
from reviewer.languages.typescript.parse import parse
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete, Severity
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version

_TSCONFIG = re.compile(r"(^|/)tsconfig[^/]*\.json$")
_NOCHECK = re.compile(r"///?\s*@ts-nocheck\b")
_SOURCE = re.compile(r"(^|/)src/|\.[cm]?tsx?$")
_IMPLIED_BY_STRICT = (
    *("noImplicitAny", "noImplicitThis", "strictNullChecks", "strictFunctionTypes", "strictBindCallApply"),
    *("strictPropertyInitialization", "strictBuiltinIteratorReturn", "useUnknownInCatchVariables"),
)
_STRICT_WHEN_TRUE = (
    *("strict", *_IMPLIED_BY_STRICT, "checkJs", "noEmitOnError", "noUnusedLocals", "noUnusedParameters"),
    *("noImplicitReturns", "noImplicitOverride", "noFallthroughCasesInSwitch", "noUncheckedIndexedAccess"),
    *("exactOptionalPropertyTypes", "noPropertyAccessFromIndexSignature"),
)
_LOOSE_WHEN_TRUE = ("noCheck", "suppressImplicitAnyIndexErrors", "suppressExcessPropertyErrors")

_Table = dict[str, Any]
# The name to point at, how grave it is, and the message.
_Loosening = tuple[str, Severity, str]


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    for file in reading.files:
        if file.family == "typescript" and file.role in ("implementation", "test"):
            yield from _new_nocheck(file, reading)
        elif _TSCONFIG.search(file.path) and file.role != "vendored":
            yield from _loosened_config(file, reading)


def _hit(path: str, line: int, severity: Severity, title: str, message: str, **rest: Any) -> Hit:
    return Hit(
        check="ci-loosened",
        severity=severity,
        path=path,
        line=line,
        title=title,
        message=message,
        key=("ci-loosened",),
        member_key=message,
        **rest,
    )


def _new_nocheck(file: SourceFile, reading: Reading) -> Iterator[Hit]:
    comment = _nocheck_comment(file.new)
    if comment is None or _nocheck_comment(file.old) or reading.roles.is_sample(file.path):
        return
    is_new_test = file.status == "added" and file.role == "test"
    severity: Severity = "low" if is_new_test else "medium"
    message = "`@ts-nocheck` applies to the whole file."
    yield _hit(file.path, line_of(comment), severity, "Checks turned off for a file", message)


def _nocheck_comment(version: Version) -> Node | None:
    """Find `@ts-nocheck` where the compiler heeds it: in a line comment above all code."""
    if "@ts-nocheck" not in version.text:
        return None
    for node in version.once(root_of).children:
        if node.type not in ("comment", "hash_bang_line"):
            break
        if _NOCHECK.match(text_of(node)):
            return node
    return None


def _loosened_config(file: SourceFile, reading: Reading) -> Iterator[Hit | Incomplete]:
    if file.old.blob is None or file.new.blob is None or reading.roles.is_sample(file.path):
        return
    old = _read_config(file.old.text)
    new = _read_config(file.new.text)
    if old is None or new is None:
        why = "a file does not parse, before or after the change"
        yield Incomplete(what="the check `ci-loosened`", why=why, paths=(file.path,))
        return
    for name, severity, message in (*_loosened_options(old, new), *_new_exclusions(old, new)):
        if file.role == "docs":
            severity = "low"
        line = _line_naming(name, file.new)
        in_base = line is None and _line_naming(name, file.old) is not None
        path = file.old_path if in_base else file.path
        line = line or _line_naming(name, file.old) or 1
        yield _hit(
            path, line, severity, "Type checking loosened", message, in_base=in_base, subject=code(name)
        )


def _read_config(text: str) -> _Table | None:
    """Read JSON with comments and trailing commas, as the JavaScript expression that it is."""
    root = parse(f"({text}\n)".encode(), "tsconfig.js")
    if root.has_error:
        return None
    statement = parts(root)[0]
    parentheses = parts(statement)[0]
    try:
        config = _value(parts(parentheses)[0])
    except ValueError:
        return None
    if not isinstance(config, dict) or not isinstance(config.setdefault("compilerOptions", {}), dict):
        return None
    return config


def _value(node: Node) -> Any:
    if node.type == "object":
        return {str(_value(key)): _value(value) for key, value in map(parts, parts(node))}
    if node.type == "array":
        return [_value(item) for item in parts(node)]
    return json.loads(text_of(node))


def _loosened_options(old: _Table, new: _Table) -> Iterator[_Loosening]:
    before = old["compilerOptions"]
    after = new["compilerOptions"]
    # An option may have moved to the file that this one extends, or to those that it refers to.
    may_inherit = new.get("extends") or new.get("references")
    for option in _STRICT_WHEN_TRUE:
        # What only follows `strict` is reported as `strict`.
        if option in _IMPLIED_BY_STRICT and option not in before and option not in after:
            continue
        was = _effective_value(option, before)
        now = _effective_value(option, after)
        if was is True and now is None and not may_inherit:
            yield option, "medium", f"{code(option)} is no longer set."
        elif was is True and now is False:
            yield option, "medium", f"{code(option)} is now `false`."
        elif was is None and now is False and old.get("extends"):
            yield option, "low", f"{code(option)} is now `false`."
    for option in _LOOSE_WHEN_TRUE:
        if after.get(option) is True and not before.get(option):
            yield option, "medium", f"{code(option)} is now `true`."


def _effective_value(option: str, options: _Table) -> object:
    if option in _IMPLIED_BY_STRICT and option not in options:
        return options.get("strict")
    return options.get(option)


def _new_exclusions(old: _Table, new: _Table) -> Iterator[_Loosening]:
    added = []
    for entry in _excluded(new):
        if entry not in _excluded(old) and _SOURCE.search(entry) and ".config." not in entry:
            added.append(entry)
    if added:
        yield added[0], "low", f"`exclude` gains {listing([code(entry) for entry in added])}."


def _excluded(config: _Table) -> list[str]:
    entries = config.get("exclude")
    return list(map(str, entries)) if isinstance(entries, list) else []


def _line_naming(name: str, version: Version) -> int | None:
    for number, line in enumerate(version.lines, 1):
        if f'"{name}"' in line.partition("//")[0]:
            return number
    return None
