"""A stub, code that admits to being a fake, or a stop in the debugger."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from reviewer.checks.admissions import admission_at
from reviewer.checks.changed_code import edited_files, is_bundle, place_of, remarks_in, unread_code
from reviewer.matching import unpaired, words
from reviewer.model.code_records import DebuggerStop, Function, Step
from reviewer.model.hit import Hit
from reviewer.model.outline import MODULE
from reviewer.model.results import Incomplete, Severity
from reviewer.prose import code
from reviewer.reading.edits import definition_edits
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_SUGGESTION = re.compile(r"\b(could|might)\b")
_UNFINISHED = re.compile(
    r"\b(todo|fixme|(?<=not )yet|(?<=implemented )yet|to be implemented|for now|stub|coming soon)\b",
    re.IGNORECASE,
)
_UNIMPLEMENTED = re.compile(r"\b(not |un)implemented\b", re.IGNORECASE)
_LEFT_TO_SUBCLASSES = re.compile(r"subclass|overrid", re.IGNORECASE)
_LOGGING = {"log", "debug", "info"}
_DOUBLES = {"fake", "mock", "dummy", "stub", "noop"}


class _Stop(NamedTuple):
    file: SourceFile
    stop: DebuggerStop


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    files = edited_files(reading, "implementation")
    yield from unread_code(files)
    yield from _debugger_stops(reading)
    for file in files:
        for function in file.new.code.functions:
            yield from _stub(reading, file, function)
    # A comment can be all that a change adds to a file.
    for file in reading.checked("implementation"):
        if not reading.roles.is_sample(file.path) and not is_bundle(file.new):
            yield from _admissions(reading, file)


def _debugger_stops(reading: Reading) -> Iterator[Hit]:
    files = edited_files(reading, "implementation", "test")
    after = []
    for file in files:
        after += [_Stop(file, stop) for stop in file.new.code.debugger_stops]
    if not after:
        return
    before = []
    for file in files:
        before += [_Stop(file, stop) for stop in file.old.code.debugger_stops]
    fresh = unpaired(
        after, before, lambda found: (found.file, found.stop.owner), lambda found: found.stop.text
    )
    for file, stop in fresh:
        yield Hit(
            check="placeholder",
            severity="low" if _is_debugging_aid(file, stop.owner) else "medium",
            path=file.path,
            line=stop.line,
            title="Debugger left in",
            message=f"A new {stop.text} always stops {place_of(stop.owner)}.",
            group=file.path,
            key=(stop.owner, "debugger"),
        )


def _is_debugging_aid(file: SourceFile, name: str) -> bool:
    """Whether a function is named for the debugger, and does little but start it."""
    if "debug" not in name.lower():
        return False
    return any(function.name == name and len(function.steps) <= 2 for function in file.new.code.functions)


def _stub(reading: Reading, file: SourceFile, function: Function) -> Iterator[Hit]:
    if function.is_declaration or not _is_hollow(function) or _only_moved(file, function):
        return
    earlier = _earlier_version(reading, file, function)
    if earlier and (_is_hollow(earlier) or _work(earlier)[0].kind in ("raise", "unimplemented")):
        return
    work = _work(function)
    raises = bool(work) and work[0].kind == "unimplemented"
    notes = " ".join(remark.text for remark in remarks_in(file, function.line, function.end_line))
    if raises:
        notes += " ".join(file.new.lines[function.line - 1 : function.end_line])
    mark = _UNFINISHED.search(notes)

    severity: Severity
    if mark and not _LEFT_TO_SUBCLASSES.search(notes):
        severity = "high" if earlier else "medium"
    elif function.is_method:
        # An empty method, or one that only raises, is how a base class or an adapter declines it.
        return
    elif raises or _UNIMPLEMENTED.search(notes):
        severity = "medium"
    elif earlier:
        severity = "low"
    else:
        return
    if not earlier and _is_test_double(reading, file, function.name):
        return

    verb = "lost its body and now does" if earlier else "does"
    deed = f"only {work[0].text}" if work else "nothing"
    ending = f", and is marked {code(mark[0])}" if mark else ""
    changed_lines = file.added_lines.intersection(range(function.line, function.end_line + 1))
    line = min(changed_lines, default=function.line)
    yield _hit(file, line, severity, f"{code(function.name)} {verb} {deed}{ending}.", function.name)


def _work(function: Function) -> list[Step]:
    return [step for step in function.steps if step.kind != "call" or step.text not in _LOGGING]


def _is_hollow(function: Function) -> bool:
    kinds = [step.kind for step in _work(function)]
    return kinds in ([], ["constant"], ["unimplemented"])


def _only_moved(file: SourceFile, function: Function) -> bool:
    assert file.comparison
    return any(f"{function.name}.".startswith(f"{moved.name}.") for moved in file.comparison.moved_in)


def _earlier_version(reading: Reading, file: SourceFile, function: Function) -> Function | None:
    old_file = file
    old_name = function.name
    for old, new in reading.once(definition_edits):
        if old and new and new.file is file and new.definition.name == function.name:
            old_file = old.file
            old_name = old.definition.name
    namesakes = [earlier for earlier in old_file.old.code.functions if earlier.name == old_name]
    # Overloads share a name with the function that does the work.
    namesakes.sort(key=lambda earlier: (earlier.is_declaration, not _is_hollow(earlier)))
    return namesakes[0] if namesakes else None


def _admissions(reading: Reading, file: SourceFile) -> Iterator[Hit]:
    for line in sorted(file.added_lines):
        remark = admission_at(file.new, line)
        if remark is None or any(remark.text in other.old.text for other in reading.files):
            continue
        if _is_test_double(reading, file, remark.owner):
            continue
        severity: Severity = "low" if _SUGGESTION.search(remark.text) else "medium"
        subject = "The code" if remark.owner == MODULE else code(remark.owner)
        quoted = code(remark.text, 160)
        hit = _hit(
            file, line, severity, f"{subject} has a comment that admits to a fake: {quoted}.", remark.text
        )
        yield replace(hit, released_message=f"{subject} says of itself: {quoted}.")


def _is_test_double(reading: Reading, file: SourceFile, owner: str) -> bool:
    """Whether a definition is named as a fake, and no implementation uses it."""
    for name in owner.split("."):
        if _DOUBLES.isdisjoint(words(name)):
            continue
        if len(re.findall(rf"\b{re.escape(name)}\b", file.new.text)) > 1:
            return False
        holders = reading.head_files_holding([name])
        return all(path == file.path or reading.roles.of(path) != "implementation" for path in holders)
    return False


def _hit(file: SourceFile, line: int, severity: Severity, message: str, key: str) -> Hit:
    return Hit(
        check="placeholder",
        severity=severity,
        path=file.path,
        line=line,
        title="Placeholder in implementation",
        message=message,
        group=file.path,
        key=(key,),
    )
