"""A stub, code that admits to being a fake, or a call of the debugger."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.languages.python.checks.novelty import introduced
from reviewer.languages.python.checks.shortcuts.findings import (
    and_more,
    first_line,
    last_name,
    place_of,
    words,
)
from reviewer.languages.python.checks.testing.suite import dotted
from reviewer.languages.python.edits import (
    Edit,
    Function,
    PythonFile,
    Scope,
    definitions_in,
    edits_in,
    python_files,
)
from reviewer.matching import grouped
from reviewer.measurement.samples import is_sample
from reviewer.model.outline import fingerprint
from reviewer.model.results import SEVERITIES, Finding, Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading

_ADMISSION = re.compile(
    r"\bin (a|the) (real|full|complete|proper|production)(-world)? "
    r"(implementation|app|application|system|scenario|version)\b"
    r"|\b(real|actual|full|proper|complete|production) (implementation|version) (would|will|goes here)"
    r"|\bin (production|practice|reality),? (you|we|this|it)('d| would)"
    r"|\b(placeholder|stub|dummy|fake|mock) (implementation|logic)\b"
    r"|\bthis is (just |only |currently )?a (placeholder|stub)\b"
    r"|\b(placeholder|stub|stubbed|hard-?coded?|fake|dummy|mock|simulated?)\b[^.]{0,40}\bfor now\b"
    r"|\bfor now\b[^.]{0,40}\b(placeholder|stub|hard-?coded?|fake|dummy|mock|simulate|pretend|always return)"
    r"|\b(todo|fixme)\W{1,3}(implement|add|replace with|use) (the |an? )?(actual|real)\b"
    r"|^# ?(just )?(return|generate)s? (an? |some )?(placeholder data|(mock|fake|dummy) \w+)"
    r"|\bfor now,? (we('ll)? )?(just )?(return (true|false|none|empty|an empty|success)"
    r"|assume (it|all|success))"
    r"|\bthis is a simplified (implementation|version|check)\b|\bsimplified for now\b"
    r"|\b(todo|fixme)\W{1,3}(actually )?implement (this|me|properly|proper)\b"
    r"|^# ?placeholder( ?[-:–—].*| until .*| for (the )?(actual|real|future|now).*)?$",
    re.IGNORECASE,
)
_SUGGESTION = re.compile(r"\b(could|might)\b")
_UNFINISHED = re.compile(
    r"\b(todo|fixme|not yet|implemented yet|to be implemented|for now|stub|coming soon)\b", re.IGNORECASE
)
_DECLARING = re.compile(r"abstract|overload|hookspec|dispatch|group|callback")
_DEBUGGER = re.compile(r"breakpoint|(i?pdb|pudb)\.set_trace")
_DOUBLES = {"fake", "mock", "dummy", "stub", "null", "noop", "testing"}


class _Placeholder(NamedTuple):
    path: str
    line: int
    severity: Severity
    message: str
    identity: str


def check(reading: Reading) -> Iterator[Finding]:
    files = [f for f in python_files(reading) if f.role == "implementation" and not f.path.endswith(".pyi")]
    found = [
        stub for edit in edits_in(reading, "implementation") if edit.file in files and (stub := _stub(edit))
    ]
    found += [admission for file in files for admission in _admissions(file, reading)]
    yield from _debuggers(reading)
    for group in grouped(found, lambda placeholder: placeholder.path):
        first = min(group, key=lambda placeholder: SEVERITIES.index(placeholder.severity))
        yield Finding(
            check="placeholder",
            severity=first.severity,
            path=first.path,
            line=first.line,
            title="Placeholder in implementation",
            message=first.message + and_more(group),
            question="Is this meant to ship unfinished?",
            fingerprint=fingerprint(first.identity),
        )


def _debuggers(reading: Reading) -> Iterator[Finding]:
    edits = [edit for edit in edits_in(reading, "implementation", "test") if not is_sample(edit.file.path)]
    stops = introduced([edit for edit in edits if "debug" not in edit.name.lower()], _stops, ast.unparse)
    for group in grouped(stops, lambda stop: stop[0].file.path):
        edit, call = group[0]
        yield Finding(
            check="placeholder",
            severity="medium",
            path=edit.file.path,
            line=call.lineno,
            title="Debugger left in",
            message=f"A new {first_line(call)} always stops {place_of(edit)}.{and_more(group)}",
            question="Was it meant to be committed?",
            fingerprint=fingerprint(edit.name, "debugger"),
        )


def _stops(scope: Scope) -> list[ast.Expr]:
    """Not those under an `if`, which a flag such as --pdb asks for."""
    calls = [node for node in scope.body if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)]
    return [call for call in calls if _DEBUGGER.fullmatch(dotted(call.value))]


def _is_double(name: str) -> bool:
    return bool(_DOUBLES.intersection(words(name)))


def _admissions(file: PythonFile, reading: Reading) -> Iterator[_Placeholder]:
    lines = file.source.new.lines
    for number in sorted(file.source.added_lines):
        line = lines[number - 1].strip() if number <= len(lines) else ""
        remark = line[line.index("# ") :] if "# " in line else line
        if not _ADMISSION.search(remark[:400]) or any(remark in other.old.text for other in reading.files):
            continue
        # Beside an argument, the word is about a value that nothing reads.
        if remark.lower().startswith("# placeholder") and line.removesuffix(remark).rstrip().endswith(","):
            continue
        owners = [n for n, d in definitions_in(file.new.tree) if d.lineno <= number <= (d.end_lineno or 0)]
        if _is_remark(file.new.tree, number, remark) and not any(map(_is_double, [file.path, *owners])):
            where = code(max(owners, key=len)) if owners else "The code"
            severity: Severity = "low" if _SUGGESTION.search(remark) else "medium"
            yield _Placeholder(
                file.path, number, severity, f"{where} says of itself: {code(remark, 160)}.", remark
            )


def _is_remark(tree: ast.Module, number: int, remark: str) -> bool:
    """In a comment or a docstring, and not in a string that the program uses, such as a prompt."""
    nodes = list(ast.walk(tree))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant) and node.lineno <= number <= (node.end_lineno or 0):
            if node in docstrings:
                return True
            if isinstance(node.value, str) and remark[:20].strip("\"'") in node.value:
                return False
    return remark.startswith("#")


def _work(function: Function) -> list[ast.stmt]:
    """The body, less its docstring, `pass`, `...` and log lines."""
    return [
        statement
        for statement in function.body
        if not isinstance(statement, ast.Pass)
        if not isinstance(statement, ast.Expr)
        or not (isinstance(statement.value, ast.Constant) or last_name(statement.value) in ("debug", "info"))
    ]


def _is_unimplemented(work: list[ast.stmt]) -> bool:
    return (
        len(work) == 1 and isinstance(work[0], ast.Raise) and last_name(work[0].exc) == "NotImplementedError"
    )


def _is_hollow(work: list[ast.stmt]) -> bool:
    if len(work) == 1 and isinstance(work[0], ast.Return):
        value = work[0].value
        return value is None or isinstance(value, ast.Constant) or ast.unparse(value) in ("[]", "{}", "()")
    return not work or _is_unimplemented(work)


def _stub(edit: Edit) -> _Placeholder | None:
    function, old = edit.new, edit.old
    if not isinstance(function, Function) or not _is_hollow(work := _work(function)):
        return None
    if isinstance(old, Function) and (_is_hollow(was := _work(old)) or isinstance(was[0], ast.Raise)):
        return None
    if any(_DECLARING.search(last_name(d)) for d in function.decorator_list) or _is_double(edit.name):
        return None
    text = "\n".join(edit.file.source.new.lines[function.lineno - 1 : function.end_lineno])
    admitted = _UNFINISHED.search(text)
    owner = dict(definitions_in(edit.file.new.pruned)).get(edit.name.rpartition(".")[0])
    if isinstance(owner, ast.ClassDef) and any(last_name(base) == "Protocol" for base in owner.bases):
        return None
    is_method = "." in edit.name
    severity: Severity
    if admitted and not re.search(r"(?i)subclass|overrid", text):
        severity = "high" if old else "medium"
    elif _is_unimplemented(work) and not is_method:
        severity = "medium"
    elif old and not is_method:
        severity = "low"
    else:
        return None
    body = first_line((work or function.body)[-1]) if work else "nothing"
    message = (
        f"{code(edit.name)} {'lost its body and now does' if old else 'does'} {'only ' * bool(work)}{body}"
    )
    message += f", and is marked {code(admitted[0])}." if admitted else "."
    return _Placeholder(edit.file.path, function.lineno, severity, message, edit.name)
