"""A new `catch` that drops the error, or puts a value in its place."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from reviewer.languages.python.checks.shortcuts.findings import words
from reviewer.languages.typescript.checks.scripts import Script, scripts
from reviewer.languages.typescript.checks.sightings import Sighting, gathered
from reviewer.languages.typescript.nodes import (
    FUNCTIONS,
    ancestors,
    arguments,
    key_of,
    last_name,
    line_of,
    nodes_in,
    owner_of,
    parts,
    shown,
    statements,
    tokens_at,
)
from reviewer.languages.typescript.parse import text_of
from reviewer.matching import unpaired
from reviewer.model.results import Finding
from reviewer.prose import code
from reviewer.reading.reading import Reading

_CATCH = re.compile(rb"\bcatch\b")
_CLEAN_UP = {
    *("close", "cleanup", "stop", "shutdown", "kill", "terminate", "cancel", "unlink", "rm", "rmdir", "end"),
    *("disconnect", "dispose", "release", "rollback", "teardown", "destroy", "abort", "unsubscribe", "quit"),
}
_LOGGING = {"log", "debug", "trace", "info", "warn", "error"}
# The language cannot catch one kind of error, so a `catch` around these alone is as narrow as can be.
_PARSING = re.compile(
    r"\b(JSON\.\w+|new (URL|RegExp|Intl\.\w+)|decodeURI\w*|atob|require|import|(l?stat|access)(Sync)?)\("
    r"|\.json\(\)|(local|session)Storage"
)
_PROBES = {
    "is",
    "has",
    "can",
    "supports",
    "try",
    "safe",
    "maybe",
    "parse",
    "verify",
    "validate",
    "detect",
    "probe",
}


class _Swallow(NamedTuple):
    script: Script
    token: Node
    attempt: Node
    handler: Node
    response: list[Node]
    owner: str


def check(reading: Reading) -> Iterable[Finding]:
    files = [s for s in scripts(reading, "implementation") if "catch" in s.source.new.text and s.is_read]
    after = [found for script in files for found in _swallows(script, script.new)]
    if not after:
        return []
    fresh = unpaired(
        after,
        [found for s in scripts(reading) if "catch" in s.source.old.text for found in _swallows(s, s.old)],
        lambda found: key_of(found.attempt),
        lambda found: (found.script, found.owner),
        lambda found: frozenset(_calls(found.attempt)),
        lambda found: (found.script, key_of(*found.response)),
    )
    sightings = [_sighting(found) for found in fresh if not _is_clean_up(found)]
    return gathered(
        "error-swallowed", sightings, "Which errors are expected here, and should the others be seen?"
    )


def _swallows(script: Script, root: Node) -> Iterator[_Swallow]:
    for token in tokens_at(root, _CATCH):
        holder = token.parent
        if not holder or not (outer := holder.parent):
            continue
        if holder.type == "catch_clause" and token.type == "catch":
            attempt, handler = outer.child_by_field_name("body"), holder
        elif token.type == "property_identifier" and outer.type == "call_expression" and arguments(outer):
            attempt, handler = holder.child_by_field_name("object"), arguments(outer)[0]
            if handler.type not in FUNCTIONS:
                continue
        else:
            continue
        if attempt and all(_ignores_error(step, handler) for step in statements(handler)):
            yield _Swallow(script, token, attempt, handler, statements(handler), owner_of(token))


def _ignores_error(step: Node, handler: Node) -> bool:
    if last_name(step) in _LOGGING and text_of(step).startswith(("console.", "log", "debug")):
        return last_name(step) not in ("warn", "error") or statements(handler)[-1].type == "return_statement"
    bound = handler.child_by_field_name("parameter") or handler.child_by_field_name("parameters")
    names = {node.text for node in nodes_in(bound) if "identifier" in node.type} if bound else set()
    return not any(
        node.type in ("throw_statement", "call_expression", "new_expression") or node.text in names
        for node in nodes_in(step)
    )


def _calls(root: Node) -> list[str]:
    return [last_name(node) for node in nodes_in(root) if node.type == "call_expression"]


def _is_clean_up(found: _Swallow) -> bool:
    steps = parts(found.attempt) if found.attempt.type == "statement_block" else [found.attempt]
    names = [found.owner.rpartition(".")[2], *(_calls(found.attempt) if len(steps) <= 3 else ())]
    unwinding = (outer for outer in ancestors(found.token) if outer != found.handler)
    return (
        any(_CLEAN_UP.intersection(words(name)) for name in names)
        or any(outer.type in ("finally_clause", "catch_clause") for outer in unwinding)
        or (len(steps) <= 2 and _PARSING.search(text_of(found.attempt)) is not None and len(names) <= 3)
    )


def _looks_deliberate(found: _Swallow) -> bool:
    """Logged, explained, answered with more than a constant, or a probe whose answer is the failure."""
    nodes = list(nodes_in(found.handler))
    return (
        any(node.type in ("comment", "call_expression", "assignment_expression") for node in nodes)
        or (not found.response and found.handler.type != "catch_clause")
        or any(
            _PROBES.intersection(words(name))
            for name in (found.owner.rpartition(".")[2], *_calls(found.attempt)[:1])
        )
        or not _calls(found.attempt)
        or "?.(" in text_of(found.attempt)
        or bool(_PARSING.search(text_of(found.attempt)))
        or "error" in " ".join(map(text_of, found.response)).lower()
        or not {"scripts", ".github"}.isdisjoint(found.script.path.split("/"))
    )


def _sighting(found: _Swallow) -> Sighting:
    gist = next(
        (n for n in nodes_in(found.attempt) if n.type in ("call_expression", "new_expression")), found.attempt
    )
    outcome = "only logs any error" if _calls(found.handler) else "drops any error"
    if found.response and not last_name(found.response[-1]):
        outcome += f" and goes on with {shown(found.response[-1])}"
    place = code(found.owner) if found.owner else "the module's top level"
    message = f"In {place}, a new `catch` around {shown(gist)} {outcome}."
    return Sighting(
        found.script.path,
        line_of(found.token),
        "low" if _looks_deliberate(found) else "medium",
        "Error swallowed",
        message,
    )
