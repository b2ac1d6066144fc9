"""A project's say in findings: the setting `checks`, and inline `reviewer: ignore[check]` comments."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from reviewer import globs
from reviewer.errors import ReviewerError
from reviewer.model.hit import Hit
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.settings import Grade, Settings, read_settings

_IGNORE = re.compile(r"reviewer:\s*ignore\[([\w\s,-]{1,300})\]")
_COMMENT_STARTS = ("#", "//", "/*", "<!--", ";")


def filter_hits(hits: Iterable[Hit], reading: Reading) -> Iterator[Hit]:
    """Drop and regrade hits. An ignore comment that the change itself adds is reported in its hit's place."""
    changed = {file.path: file for file in reading.files}
    for hit in hits:
        settings = reading.once(_base_settings) if hit.judges_settings else reading.settings
        grade = grade_for(hit.path, settings.checks.get(hit.check)) or hit.severity
        if grade == "off":
            continue
        hit = replace(hit, severity=grade)
        file = None if hit.judges_settings else changed.get(hit.path)
        comment_line = _line_of_ignore_comment(hit, file) if file else None
        if file is None or comment_line is None:
            yield hit
        elif _adds_ignore_comment(file, hit.check, comment_line):
            yield _silenced(hit, comment_line)


def _base_settings(reading: Reading) -> Settings:
    try:
        return read_settings(reading.change.base)
    except ReviewerError:
        # Settings that were broken turn nothing down.
        return Settings()


def grade_for(path: str, rule: Grade | dict[str, Grade] | None) -> Grade | None:
    """Return the grade that one check's setting gives to a file."""
    if not isinstance(rule, dict):
        return rule
    # As in `.gitignore`, the last glob that matches wins.
    for glob, grade in reversed(rule.items()):
        if globs.matcher((glob,))(path):
            return grade
    return None


def _line_of_ignore_comment(hit: Hit, file: SourceFile) -> int | None:
    """Look on the hit's own line, and for a comment that has the line above to itself."""
    if hit.in_base or hit.line is None:
        return None
    if _times_ignored(hit.check, _line(file, hit.line)):
        return hit.line
    above = _line(file, hit.line - 1)
    if above.startswith(_COMMENT_STARTS) and _times_ignored(hit.check, above):
        return hit.line - 1
    return None


def _line(file: SourceFile, number: int) -> str:
    if 0 < number <= len(file.new.lines):
        return file.new.lines[number - 1].strip()
    return ""


def _adds_ignore_comment(file: SourceFile, check: str, line: int) -> bool:
    """Editing a line that had the comment does not add it."""
    if line not in file.added_lines:
        return False
    for hunk in file.changed.patch().hunks:
        if hunk.new_start <= line < hunk.new_start + hunk.new_lines:
            added = sum(_times_ignored(check, row.content) for row in hunk.lines if row.origin == "+")
            removed = sum(_times_ignored(check, row.content) for row in hunk.lines if row.origin == "-")
            return added > removed
    return False


def _times_ignored(check: str, text: str) -> int:
    return sum(check in re.split(r"[\s,]+", names) for names in _IGNORE.findall(text))


def _silenced(hit: Hit, line: int) -> Hit:
    return replace(
        hit,
        check="ci-loosened",
        severity="medium" if hit.severity == "high" else "low",
        line=line,
        title="Finding silenced",
        question="",
        message=f"The change adds `reviewer: ignore[{hit.check}]`, which hides this: {hit.message}",
        group=f"{hit.check} {hit.title} {hit.path}",
    )
