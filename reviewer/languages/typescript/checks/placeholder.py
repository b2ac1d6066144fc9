"""A stub, or code that admits to being a fake, in implementation."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from reviewer.languages.python.checks.shortcuts.findings import words
from reviewer.languages.python.checks.shortcuts.placeholder import _ADMISSION
from reviewer.languages.typescript.checks.scripts import Script, scripts
from reviewer.languages.typescript.checks.sightings import Sighting, gathered
from reviewer.languages.typescript.nodes import (
    FUNCTIONS,
    ancestors,
    last_name,
    line_of,
    owner_of,
    parts,
    shown,
    statements,
    tokens_at,
)
from reviewer.languages.typescript.parse import text_of
from reviewer.matching import unpaired
from reviewer.model.results import Finding, Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading

_TITLE = "Placeholder in implementation"
_COMMENT = re.compile(rb"//|/\*")
_MARK = re.compile(rb"(?i)\b(?:todo|fixme|not (?:yet )?implemented|unimplemented|stub|coming soon)\b")
_UNFINISHED = re.compile(r"(?i)\b(todo|fixme|yet|stub|coming soon)\b")
_HOLLOW = re.compile(r"""return( (null|undefined|true|false|0|\[\]|\{\}|''|""))?;?""")
_DOUBLES = {"fake", "mock", "mocks", "dummy", "stub", "noop", "testing", "stories"}


def check(reading: Reading) -> Iterable[Finding]:
    files = [s for s in scripts(reading, "implementation") if not _is_double(s.path) and s.is_read]
    found = [*_stubs(reading, files), *(seen for script in files for seen in _admissions(reading, script))]
    return gathered("placeholder", found, "Is this meant to ship unfinished?")


def _is_double(name: str) -> bool:
    return bool(_DOUBLES.intersection(words(name)))


def _admissions(reading: Reading, script: Script) -> Iterator[Sighting]:
    for comment in dict.fromkeys(t for t in tokens_at(script.new, _COMMENT) if t.type == "comment"):
        for number, line in enumerate(text_of(comment).split("\n"), line_of(comment)):
            remark = line.strip("/* \t")
            # In a user interface, a bare "placeholder" is an input's hint.
            if number not in script.source.added_lines or remark.lower() == "placeholder":
                continue
            if _ADMISSION.search(f"# {remark[:400]}") and not any(
                remark in f.old.text for f in reading.files
            ):
                owner = owner_of(comment)
                if not _is_double(owner):
                    message = f"{code(owner) if owner else 'The code'} says of itself: {code(remark, 160)}."
                    yield Sighting(script.path, number, "medium", _TITLE, message)


def _stubs(reading: Reading, files: list[Script]) -> Iterator[Sighting]:
    after = [(script, stub) for script in files for stub in _marked_stubs(script.new)]
    before = (
        [(script, stub) for script in scripts(reading) for stub in _marked_stubs(script.old)] if after else []
    )
    for script, function in unpaired(
        after, before, lambda s: _name(s[1]), lambda s: text_of(s[1].children[-1])
    ):
        name, work = _name(function), _work(function)
        comparison = script.source.comparison
        had_body = bool(comparison and any(old.name == name for old, _ in comparison.modified))
        is_admitted = _UNFINISHED.search(text_of(function))
        # A method that only throws is how a base class, or an adapter, declines it.
        if not name or _is_double(name) or (function.type == "method_definition" and not is_admitted):
            continue
        severity: Severity = "high" if had_body and is_admitted else "medium"
        does = f"only {shown(work[0])}" if work else "nothing"
        mark = f", and is marked {code(is_admitted[0])}" if is_admitted else ""
        message = f"{code(name)} {'lost its body and now does' if had_body else 'does'} {does}{mark}."
        yield Sighting(script.path, line_of(function), severity, _TITLE, message)


def _marked_stubs(root: Node) -> Iterator[Node]:
    around = (
        next((a for a in ancestors(t) if a.type in FUNCTIONS), None)
        for t in tokens_at(root, _MARK)
        if t.type in ("comment", "string_fragment")
    )
    for function in filter(None, dict.fromkeys(around)):
        work = _work(function)
        is_callback = function.parent and function.parent.type in ("arguments", "pair", "jsx_expression")
        if is_callback or work[1:]:
            continue
        if not work or _HOLLOW.fullmatch(text_of(work[0])):
            if any(
                node.type == "comment" and _MARK.search(node.text or b"")
                for node in function.children[-1].children
            ):
                yield function
        elif work[0].type == "throw_statement" and _MARK.search(parts(work[0])[0].text or b""):
            yield function


def _work(function: Node) -> list[Node]:
    return [step for step in statements(function) if last_name(step) not in ("log", "debug", "info")]


def _name(function: Node) -> str:
    return owner_of(function.children[-1])
