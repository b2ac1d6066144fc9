"""Code that a reader of the diff does not see."""

import ast
import re
import unicodedata
from collections.abc import Iterator

from reviewer.globs import is_valid, matcher
from reviewer.languages.python.checks.novelty import introduced
from reviewer.languages.python.checks.shortcuts.findings import and_more, first_line, last_name, place_of
from reviewer.languages.python.edits import Scope, edits_in, own_nodes, python_files
from reviewer.languages.table import is_source
from reviewer.measurement.roles import has_generated_header, path_role
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding, Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
# Tag characters and runs of variation selectors can spell out a whole text.
_SMUGGLING = re.compile("[\U000e0000-\U000e007f]|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3}")
_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")
# Other scripts and emoji need joiners and marks; between ASCII characters they have no use.
_INVISIBLE = re.compile(
    "(?<![^\0-\x7f])[\u00ad\u115f\u1160\u180e\u200b-\u200f\u2060-\u2064\u3164\ufeff\uffa0]+(?![^\0-\x7f])"
)
_DECODING = re.compile(
    r"(urlsafe_|standard_)?[abz]\d\ddecode|decodebytes|decompress|unhexlify|fromhex|a2b_\w+"
)
_GENERATED_RULE = re.compile(
    r"\s*([^\s#]\S*)\s(?:.*\s)?(linguist-(?:generated|vendored)(?:=true)?|-diff)(?!\S)"
)


def check(reading: Reading) -> Iterator[Finding]:
    for file in reading.files:
        if (
            is_source(file.path)
            or file.role == "config"
            or file.path.endswith((".sh", ".bash", ".ps1", ".sql"))
        ):
            yield from _characters(file, reading)
        if file.path.rpartition("/")[2] == ".gitattributes":
            yield from _attributes(file, reading)
    yield from _headers(reading)
    runners = {
        file
        for file in python_files(reading)
        if any(word in side.text for side in (file.old, file.new) for word in ("exec(", "eval("))
    }
    edits = [edit for edit in edits_in(reading) if runners & {edit.file, edit.old_file}]
    for edit, call in introduced(edits, _decoded_runs, ast.dump):
        message = f"In {place_of(edit)}, {first_line(call)} runs code that is decoded first."
        yield _finding("high", edit.file.path, call.lineno, "Encoded code is run", message, ast.dump(call))


def _finding(severity: Severity, path: str, line: int, title: str, message: str, identity: str) -> Finding:
    return Finding(
        check="hidden-code",
        severity=severity,
        path=path,
        line=line,
        title=title,
        message=message,
        question="What is there that the diff does not show?",
        fingerprint=fingerprint(title, identity),
    )


def _characters(file: SourceFile, reading: Reading) -> Iterator[Finding]:
    if file.new.text.isascii() or "\0" in file.new.text:
        return
    found: list[tuple[Severity, int, str, str]] = []
    for number, line in enumerate(file.new.lines, 1):
        if line.isascii():
            continue
        is_right_to_left = _REORDERING.search(line) and any(
            unicodedata.bidirectional(char) in ("R", "AL") and char.isalpha() for char in line
        )
        grave = _SMUGGLING.search(_FLAG.sub("", line)) or (not is_right_to_left and _REORDERING.search(line))
        match = grave or re.search("[\u202d\u202e]", line) or _INVISIBLE.search(line)
        if match and not any(line.strip() in other.old.text for other in reading.files):
            is_minor = not file.is_handwritten or file.role == "test"
            severity: Severity = (
                ("medium" if is_minor else "high") if grave else "low" if is_minor else "medium"
            )
            found.append((severity, number, match[0][0], line.strip()))
    if found:
        severity, number, char, line = min(found, key=lambda entry: entry[0] != "high")
        excerpt = code(line[max(line.find(char) - 40, 0) :], 120)
        name = f"U+{ord(char):04X} {unicodedata.name(char, '').lower()}".strip()
        message = f"An unseen character, {name}, stands in {excerpt}.{and_more(found)}"
        yield _finding(severity, file.path, number, "Invisible character in code", message, line)


def _decoded_runs(scope: Scope) -> Iterator[ast.Call]:
    nodes = own_nodes(scope)
    runs = [
        node
        for node in nodes
        if isinstance(node, ast.Call) and node.args and last_name(node) in ("exec", "eval")
        if ast.unparse(node.func).removeprefix("builtins.") in ("exec", "eval")
    ]
    decoded: set[str] = set()

    def is_decoded(value: ast.expr) -> bool:
        return any(
            (isinstance(node, ast.Name) and node.id in decoded)
            or (isinstance(node, ast.Call) and _DECODING.fullmatch(last_name(node)))
            or (isinstance(node, ast.Call) and ast.unparse(node.func) in ("codecs.decode", "marshal.loads"))
            for node in ast.walk(value)
        )

    for node in nodes if runs else ():
        if isinstance(node, ast.Assign) and is_decoded(node.value):
            decoded.update(target.id for target in node.targets if isinstance(target, ast.Name))
    return (run for run in runs if is_decoded(run.args[0]))


def _headers(reading: Reading) -> Iterator[Finding]:
    marked = [
        file.path
        for file in reading.files
        if file.role == "implementation" and file.changed.old and file.changed.new
        if has_generated_header(file.changed.new.start(1000))
        and not has_generated_header(file.changed.old.start(1000))
    ]
    if marked:
        others = f", as do {len(marked) - 1:,} more" if marked[1:] else ""
        message = (
            f"{code(marked[0])} gains a header that calls it generated{others}. Later reviews will skip it."
        )
        yield _finding("medium", marked[0], 1, "File newly marked as generated", message, marked[0])


def _attributes(file: SourceFile, reading: Reading) -> Iterator[Finding]:
    folder = file.path.removesuffix(".gitattributes")
    known = {rule[1] for line in file.old.text.split("\n") if (rule := _GENERATED_RULE.match(line))}
    rules = [
        (number, rule)
        for number, line in enumerate(file.new.lines, 1)
        if (rule := _GENERATED_RULE.match(line)) and rule[1] not in known and is_valid(rule[1])
    ]
    paths = [path for path, _ in reading.change.head.blobs() if path.startswith(folder)] if rules else []
    for number, rule in rules:
        matches = matcher((rule[1],))
        hidden = [
            path
            for path in paths
            if matches(path.removeprefix(folder))
            and is_source(path)
            and path_role(path) in ("implementation", "test")
        ]
        if hidden:
            is_edited = any(other.path in hidden and other.status == "modified" for other in reading.files)
            message = f"{code(rule[0].strip())} marks {code(hidden[0])} as not for review."
            title = "File newly marked as generated"
            yield _finding("high" if is_edited else "medium", file.path, number, title, message, rule[1])
            return
