"""Which changes are fixes, and which lines they mended."""

from collections.abc import Iterator

from pygit2.enums import DiffOption

from reviewer.backtest.past_change import PastChange
from reviewer.git.blame import Origin, blame
from reviewer.git.change import ChangedFile
from reviewer.git.titles import says_fix
from reviewer.model.outline import MODULE, owners_by_line
from reviewer.units.comparison import Comparison

# A change that edits more is a sweep, whatever it calls itself.
MAX_DEFINITIONS = 10


def is_fix(past: PastChange) -> bool:
    edited = sum(len(comparison.modified) for comparison in past.comparisons.values())
    return 0 < edited <= MAX_DEFINITIONS and says_fix(past.commit.message)


def mended_origins(fix: PastChange, since: str) -> Iterator[Origin]:
    for file in fix.change.files:
        if comparison := fix.comparisons.get(file.path):
            path, lines = file.old_path or file.path, _mended_lines(file, comparison)
            yield from blame(fix.change.repository, fix.change.base_commit, path, lines, since)


def _mended_lines(file: ChangedFile, comparison: Comparison) -> set[int]:
    """Old lines that were replaced or deleted, or had code put under them, in definitions that changed."""
    edited = {old for old, _ in comparison.modified}
    owners = {
        line: owner
        for line, owner in owners_by_line(comparison.old, comparison.old_owners).items()
        if owner in edited
    }
    lines: set[int] = set()
    for hunk in file.patch(DiffOption.FORCE_TEXT | DiffOption.IGNORE_WHITESPACE).hunks:
        lines.update(range(hunk.old_start, hunk.old_start + hunk.old_lines))
        # A new import says nothing against the one above it.
        if not hunk.old_lines and hunk.old_start in owners and owners[hunk.old_start].name != MODULE:
            lines.add(hunk.old_start)
    # Git ends a line at a line feed alone, so a stray carriage return makes the outline longer.
    last = len(file.old.data.rstrip(b"\n").split(b"\n")) if file.old else 0
    return {line for line in lines if line in owners and line <= last}
