"""A project's say in findings: the setting `checks`, and inline `reviewer: ignore[check]` comments."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from reviewer import globs
from reviewer.checks.scene import Scene
from reviewer.checks.source import Source
from reviewer.results import Finding
from reviewer.settings import Grade, Settings

_IGNORE = re.compile(r"reviewer:\s*ignore\[([\w\s,-]{1,300})\]")
_COMMENT_ALONE = ("#", "//", "/*", "<!--", ";")


def is_off_everywhere(check: str, settings: Settings) -> bool:
    return settings.checks.get(check) == "off"


def grade(findings: Iterable[Finding], scene: Scene) -> Iterator[Finding]:
    changed = {file.path: file for file in scene.files}
    for finding in findings:
        severity = _set_for(finding, scene.settings) or finding.severity
        if severity == "off":
            continue
        finding = replace(finding, severity=severity)
        file = changed.get(finding.path)
        line = _ignoring_line(finding, file) if file else None
        if file is None or line is None:
            yield finding
        elif _adds_ignore(file, finding.check, line):
            yield _silenced(finding, line)


def _set_for(finding: Finding, settings: Settings) -> Grade | None:
    rule = settings.checks.get(finding.check)
    if not isinstance(rule, dict):
        return rule
    return next(
        (grade for glob, grade in reversed(rule.items()) if globs.matcher((glob,))(finding.path)), None
    )


def _ignoring_line(finding: Finding, file: Source) -> int | None:
    """The finding's own line, or a comment that has the line above to itself."""
    if finding.in_base or finding.line is None:
        return None
    for number in (finding.line, finding.line - 1):
        text = file.new_lines[number - 1].strip() if 0 < number <= len(file.new_lines) else ""
        if _times_ignored(finding.check, text) and (
            number == finding.line or text.startswith(_COMMENT_ALONE)
        ):
            return number
    return None


def _adds_ignore(file: Source, check: str, line: int) -> bool:
    """Editing a line that had the comment does not add it."""
    hunks = file.changed.patch().hunks if line in file.added_lines else []
    for hunk in hunks:
        if hunk.new_start <= line < hunk.new_start + hunk.new_lines:
            signs = {"+": 1, "-": -1}
            return (
                sum(signs.get(row.origin, 0) * _times_ignored(check, row.content) for row in hunk.lines) > 0
            )
    return False


def _times_ignored(check: str, text: str) -> int:
    return sum(check in re.split(r"[\s,]+", names) for names in _IGNORE.findall(text))


def _silenced(finding: Finding, line: int) -> Finding:
    return replace(
        finding,
        check="ci-loosened",
        severity="medium" if finding.severity == "high" else "low",
        line=line,
        title="Finding silenced",
        message=f"The change adds `reviewer: ignore[{finding.check}]`, which hides this: {finding.message}",
        question="Do you agree?",
    )
