"""Code that a reader of the diff does not see: invisible characters, and files marked as generated."""

import re
import unicodedata
from collections.abc import Iterator
from posixpath import basename

from reviewer.globs import git_matcher, is_valid
from reviewer.limits import MAX_FILE_BYTES
from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.model.results import Incomplete, Severity
from reviewer.prose import code
from reviewer.reading.generated import has_generated_header
from reviewer.reading.reading import Reading
from reviewer.reading.search import head_paths
from reviewer.reading.source import SourceFile

_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
# Tag characters and runs of variation selectors can spell out a whole text.
_SMUGGLING = re.compile("[\U000e0000-\U000e007f]|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3}")
_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")
# Other scripts and emoji need joiners and marks; between ASCII characters they have no use.
_INVISIBLE = re.compile(
    "(?<![^\0-\x7f])[\u00ad\u115f\u1160\u180e\u200b-\u200f\u2060-\u2064\u3164\ufeff\uffa0]+(?![^\0-\x7f])"
)
_OVERRIDE = re.compile("[\u202d\u202e]")
_GENERATED_RULE = re.compile(
    r"\s*([^\s#]\S*)\s(?:.*\s)?(linguist-(?:generated|vendored)(?:=true)?|-diff)(?!\S)"
)
_SCRIPTS = (".sh", ".bash", ".ps1", ".sql")
_HEADER_BYTES = 1000
_INVISIBLE_TITLE = "Invisible character in code"
_GENERATED_TITLE = "File newly marked as generated"


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    for file in reading.files:
        if reading.roles.is_source(file.path) or file.role == "config" or file.path.endswith(_SCRIPTS):
            yield from _invisible_characters(file, reading)
        if basename(file.path) == ".gitattributes":
            yield from _new_attributes(file, reading)
    for file in reading.files:
        if _gains_generated_header(file):
            yield _header_hit(file.path)


def _invisible_characters(file: SourceFile, reading: Reading) -> Iterator[Hit | Incomplete]:
    blob = file.new.blob
    if blob and blob.size > MAX_FILE_BYTES and file.is_handwritten and not file.unmeasurable:
        yield Incomplete(what="the check `hidden-code`", why="a file is too large", paths=(file.path,))
    if file.new.text.isascii() or "\0" in file.new.text:
        return
    for number, line in enumerate(file.new.lines, 1):
        if line.isascii():
            continue
        deceptive = _deceptive_character(line)
        match = deceptive or _OVERRIDE.search(line) or _INVISIBLE.search(line)
        text = line.strip()
        if match is None or any(text in other.old.text for other in reading.files):
            continue
        character = match[0][0]
        name = f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".strip()
        excerpt_start = max(text.find(character) - 40, 0)
        yield Hit(
            check="hidden-code",
            severity=_grade_character(file, is_deceptive=deceptive is not None),
            path=file.path,
            line=number,
            title=_INVISIBLE_TITLE,
            message=f"An unseen character, {name}, stands in {code(text[excerpt_start:], 120)}.",
            group=file.path,
            key=(_INVISIBLE_TITLE, text),
        )


def _deceptive_character(line: str) -> re.Match[str] | None:
    """Find a character that carries hidden text, or reorders a line with no right-to-left script."""
    smuggling = _SMUGGLING.search(_FLAG.sub("", line))
    if smuggling:
        return smuggling
    reordering = _REORDERING.search(line)
    if reordering and any(map(_is_right_to_left_letter, line)):
        return None
    return reordering


def _is_right_to_left_letter(character: str) -> bool:
    return character.isalpha() and unicodedata.bidirectional(character) in ("R", "AL")


def _grade_character(file: SourceFile, is_deceptive: bool) -> Severity:
    if file.is_handwritten and file.role != "test":
        return "high" if is_deceptive else "medium"
    return "medium" if is_deceptive else "low"


def _gains_generated_header(file: SourceFile) -> bool:
    if file.role != "implementation" or file.old.blob is None or file.new.blob is None:
        return False
    if not has_generated_header(file.new.blob.start(_HEADER_BYTES)):
        return False
    return not has_generated_header(file.old.blob.start(_HEADER_BYTES))


def _header_hit(path: str) -> Hit:
    return Hit(
        check="hidden-code",
        severity="medium",
        path=path,
        line=1,
        title=_GENERATED_TITLE,
        message=f"{code(path)} gains a header that calls it generated. Later reviews will skip it.",
        subject=code(path),
        group=WHOLE_CHANGE,
        key=(_GENERATED_TITLE, path),
    )


def _new_attributes(file: SourceFile, reading: Reading) -> Iterator[Hit]:
    old_rules = map(_GENERATED_RULE.match, file.old.lines)
    known_patterns = {rule[1] for rule in old_rules if rule}
    modified = {other.path for other in reading.files if other.status == "modified"}
    for number, line in enumerate(file.new.lines, 1):
        rule = _GENERATED_RULE.match(line)
        if rule is None or rule[1] in known_patterns or not is_valid(rule[1]):
            continue
        hidden = _code_matching(rule[1], file.path.removesuffix(".gitattributes"), reading)
        if not hidden:
            continue
        yield Hit(
            check="hidden-code",
            severity="high" if modified.intersection(hidden) else "medium",
            path=file.path,
            line=number,
            title=_GENERATED_TITLE,
            message=f"{code(rule[0].strip())} marks {code(hidden[0])} as not for review.",
            group=file.path,
            key=(_GENERATED_TITLE, rule[1]),
        )


def _code_matching(pattern: str, folder: str, reading: Reading) -> list[str]:
    """List the implementation and the tests under a folder that a pattern matches."""
    matches = git_matcher((pattern,))
    found = []
    for path in reading.once(head_paths):
        if not path.startswith(folder) or not matches(path.removeprefix(folder)):
            continue
        if reading.roles.is_source(path) and reading.roles.by_name(path) in ("implementation", "test"):
            found.append(path)
    return found
