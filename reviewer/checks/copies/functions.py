"""A new function with the body of one that is still there."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from reviewer.checks.copies.copy import Copy, is_built_from, severity_of
from reviewer.model.code_records import Body
from reviewer.model.outline import MODULE
from reviewer.prose import code
from reviewer.reading.edits import definition_edits
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version

_LEAST_UNITS = 30
_LEAST_STATEMENTS = 3
# Shorter copies are mostly deliberate, and seldom worth a maintainer's time.
_MEDIUM_STATEMENTS = 20
_LONG_WORDS = 3
_MANY_PLACES = 20


class NewFunction(NamedTuple):
    file: SourceFile
    body: Body


def new_functions(reading: Reading, files: Sequence[SourceFile]) -> list[NewFunction]:
    """List the functions that these files gain, if they are large enough to be worth sharing."""
    wanted = set(files)
    functions = []
    for old, new in reading.once(definition_edits):
        if old or not new or new.file not in wanted:
            continue
        definition = new.definition
        if definition.name == MODULE or len(definition.parts) > 1 or len(definition.units) < _LEAST_UNITS:
            continue
        part, offset = definition.parts[0]
        # Decorators and wrappers stand outside the function, but its middle does not.
        body = new.file.new.code.body_at((part.line + part.end_line) // 2 + offset)
        if body and not body.is_special and body.statement_count >= _LEAST_STATEMENTS:
            functions.append(NewFunction(new.file, body))
    return functions


def copied_functions(functions: Sequence[NewFunction], versions: Sequence[Version]) -> Iterator[Copy]:
    new_places = {(file.path, body.line) for file, body in functions}
    for file, body in functions:
        for path, twin in _twins(NewFunction(file, body), versions):
            place = (path, twin.line)
            # Of two new twins, the later is the copy.
            if place in new_places and place >= (file.path, body.line):
                continue
            severity = severity_of(body.statement_count >= _MEDIUM_STATEMENTS, file.path, path)
            message = f"{code(body.name)} repeats {code(twin.name)} in {code(path)}."
            yield Copy(severity, file.path, range(body.line, body.end_line + 1), message, twin.name)
            break


def _twins(function: NewFunction, versions: Sequence[Version]) -> Iterator[tuple[str, Body]]:
    """Yield the functions of the same shape. Only a file that has the same words close together is parsed."""
    file, body = function
    lines = file.new.lines[body.line - 1 : body.end_line]
    # The longest word is likely to be the rarest, and rules out most files.
    words = sorted(body.fixed_words, key=lambda word: (-len(word), word))
    if not words:
        words = [max(map(str.strip, lines[1:] or lines), key=len)]
    # Leave room for other comments and another layout.
    reach = 2 * sum(map(len, lines)) + 500
    for version in versions:
        if words[0] not in version.text or is_built_from(file.path, version.path):
            continue
        for other in _candidates(body, words, reach, version):
            is_itself = version is file.new and other.line == body.line
            if other.shape == body.shape and not is_itself:
                yield version.path, other


def _candidates(body: Body, words: list[str], reach: int, version: Version) -> Iterable[Body]:
    lines = list(islice(_lines_among(words, reach, version.text), _MANY_PLACES))
    if len(lines) == _MANY_PLACES:
        return version.once(_bodies_by_shape).get(body.shape, ())
    return filter(None, map(version.code.body_at, lines))


def _bodies_by_shape(version: Version) -> dict[Hashable, list[Body]]:
    """Read every function of a file. That pays where many of them use the same words."""
    bodies: dict[Hashable, list[Body]] = {}
    line = 1
    while line <= len(version.lines):
        body = version.code.body_at(line)
        if body:
            bodies.setdefault(body.shape, []).append(body)
            line = max(line, body.end_line)
        line += 1
    return bodies


def _lines_among(words: list[str], reach: int, text: str) -> Iterator[int]:
    """Yield each line where the rarest of the long words stands with all the others within reach."""
    if not all(word in text for word in words):
        return
    rarest = min(words[:_LONG_WORDS], key=text.count)
    position = text.find(rarest)
    while position >= 0:
        around = text[max(position - reach, 0) : position + reach]
        if all(word in around for word in words):
            yield text.count("\n", 0, position) + 1
        position = text.find(rarest, position + 1)
