"""The lines of a change, with what the review found on them. `templates/diff.html` shows them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from reviewer.checklist.items import READ
from reviewer.findings.filtering import grade_for
from reviewer.git.change import ChangedFile
from reviewer.git.snapshot import Blob, LooseBlob
from reviewer.limits import MAX_FILE_BYTES
from reviewer.model.outline import MODULE
from reviewer.model.results import ChecklistItem, FileChange, Review
from reviewer.prose import count, visible
from reviewer.reading.version import text_of
from reviewer.request import Request

MAX_LINES = 10_000
MAX_FILE_LINES = 2_000
MAX_LINE_CHARACTERS = 400
MAX_EXCERPTS = 100
_CONTEXT = 3
# How far an excerpt follows the edit that its line is part of.
_MAX_BEFORE, _MAX_AFTER = 8, 25
# Where git looks for a sign that a file is binary.
_SNIFFED_BYTES = 8_000


class Line(NamedTuple):
    kind: Literal["added", "deleted", "same"]
    old: int | None
    new: int | None
    source: str

    def number(self, in_base: bool) -> int | None:
        return self.old if in_base else self.new

    @property
    def text(self) -> str:
        shown = visible(self.source[:MAX_LINE_CHARACTERS].expandtabs(4))
        excess = len(self.source) - MAX_LINE_CHARACTERS
        return f"{shown} … {count(excess, 'more character')}" if excess > 0 else shown


class ShownFile(NamedTuple):
    """`remark` says what is left out."""

    file: FileChange
    hunks: list[list[Line]]
    remark: str

    @property
    def is_folded(self) -> bool:
        return self.file.cosmetic or _is_machine_made(self.file)


class Diff:
    """The whole change, cut to the limits above, and an excerpt for each item."""

    def __init__(self, review: Review, request: Request, unrun_lines: Mapping[str, frozenset[int]]) -> None:
        self._review = review
        self._head = request.change.head
        self._changed = {file.path: file for file in request.change.files}
        self._lines_at = cache(self._read_lines)
        rule = request.settings.checks.get("untested-change")
        self._unrun = {path: lines for path, lines in unrun_lines.items() if grade_for(path, rule) != "off"}
        self._items: dict[tuple[str | None, bool, int | None], list[ChecklistItem]] = defaultdict(list)
        for item in review.checklist:
            if item.line and not item.id.startswith(f"{READ}:"):
                self._items[item.path, item.in_base, item.line].append(item)
        self.files = list(self._shown_files())
        self.excerpts = {item.id: self._excerpt(item) for item in review.checklist[:MAX_EXCERPTS]}
        self._anchors = dict(self._anchors_of_places())

    def is_unrun(self, path: str, line: Line) -> bool:
        return line.new in self._unrun.get(path, ())

    def items_at(self, path: str, line: Line) -> list[ChecklistItem]:
        in_base = self._items.get((path, True, line.old), [])
        return in_base + self._items.get((path, False, line.new), [])

    def anchor(self, path: str | None, in_base: bool, number: int | None) -> str | None:
        """Return the id of a line in the whole diff, if it is shown there."""
        return self._anchors.get((path, in_base, number))

    def _anchors_of_places(self) -> Iterator[tuple[tuple[str | None, bool, int | None], str]]:
        for position, shown in enumerate(self.files, 1):
            for hunk in shown.hunks:
                for line in hunk:
                    name = f"file-{position}-{line.new}" if line.new else f"file-{position}-base-{line.old}"
                    if line.old:
                        yield (shown.file.path, True, line.old), name
                    if line.new:
                        yield (shown.file.path, False, line.new), name

    def _shown_files(self) -> Iterator[ShownFile]:
        room = MAX_LINES
        for file in _in_reading_order(self._review):
            changed = self._changed[file.path]
            if not room:
                yield ShownFile(file, [], f"Not shown: a page holds {MAX_LINES:,} lines of the diff.")
            elif obstacle := _obstacle(changed.old, changed.new):
                yield ShownFile(file, [], f"Not shown: {obstacle}.")
            else:
                shown = self._shown_file(file, self._lines_at(file.path), room)
                room -= sum(map(len, shown.hunks))
                yield shown

    def _shown_file(self, file: FileChange, lines: Sequence[Line], room: int) -> ShownFile:
        wanted: set[int] = set()
        for index, line in enumerate(lines):
            if line.kind != "same" or self.is_unrun(file.path, line) or self.items_at(file.path, line):
                wanted.update(range(max(index - _CONTEXT, 0), min(index + _CONTEXT + 1, len(lines))))
        kept = sorted(wanted)[: min(room, MAX_FILE_LINES)]
        remark = "" if wanted else "No text changes, apart from any line endings."
        if len(kept) < len(wanted):
            remark = (
                f"{count(len(wanted) - len(kept), 'more line')} not shown: "
                f"a page holds {MAX_LINES:,} lines of the diff, and {MAX_FILE_LINES:,} of one file."
            )
        return ShownFile(file, _hunks(lines, kept), remark)

    def _excerpt(self, item: ChecklistItem) -> list[Line]:
        if item.path is None:
            return []
        lines = self._lines_at(item.path)
        if item.line:
            places = (index for index, line in enumerate(lines) if line.number(item.in_base) == item.line)
        else:
            places = (index for index, line in enumerate(lines) if line.kind != "same")
        place = next(places, None)
        if place is None:
            return []

        first = _start_of_edit(lines, place)
        last = _end_of_edit(lines, place, item.in_base, self._end_line(item))
        return lines[max(first - _CONTEXT, 0) : last + _CONTEXT + 1]

    def _read_lines(self, path: str) -> list[Line]:
        if path in self._changed:
            old, new = self._changed[path].old, self._changed[path].new
        else:
            # A failing test, or a caller that broke, may be in a file that did not change.
            old = new = self._head.blob(path)
        return [] if _obstacle(old, new) else _lines_of(old, new)

    def _end_line(self, item: ChecklistItem) -> int | None:
        """Return where the item ends, or else the changed definition around it."""
        ends = []
        for file in self._review.files:
            if file.path != item.path:
                continue
            for each in file.definitions:
                is_on_its_side = (each.status == "deleted") == item.in_base
                if each.name != MODULE and is_on_its_side and each.line <= (item.line or 0) <= each.end_line:
                    ends.append(each.end_line)
        return item.end_line or min(ends, default=None)


def _start_of_edit(lines: Sequence[Line], place: int) -> int:
    """Go back to the lines that the one at `place` replaces."""
    first = place
    for index in reversed(range(max(place - _MAX_BEFORE, 0), place)):
        if lines[index].kind == "same":
            break
        if lines[index].kind == "deleted":
            first = index
    return first


def _end_of_edit(lines: Sequence[Line], place: int, in_base: bool, end_line: int | None) -> int:
    """Go on to the last changed line up to `end_line`. Without one, stop at the first unchanged line."""
    last = place
    for index, line in enumerate(lines[place : place + _MAX_AFTER], place):
        is_past = (line.number(in_base) or 0) > end_line if end_line else line.kind == "same"
        if is_past:
            break
        if line.kind != "same":
            last = index
    return last


def _in_reading_order(review: Review) -> list[FileChange]:
    """What matters most comes first, so that the limit cuts the rest."""
    paths = [*(item.path for item in review.checklist), *(stop.path for stop in review.reading_order)]
    places = {path: place for place, path in enumerate(dict.fromkeys(paths))}

    def order(file: FileChange) -> tuple[int, ...]:
        place = places.get(file.path, len(places))
        return (
            _is_machine_made(file),
            place,
            file.cosmetic,
            file.role != "implementation",
            file.role != "test",
        )

    return sorted(review.files, key=order)


def _is_machine_made(file: FileChange) -> bool:
    return file.role in ("generated", "vendored") and not file.migration


def _obstacle(old: Blob | None, new: Blob | None) -> str | None:
    blobs = [blob for blob in (old, new) if blob]
    if not blobs:
        return "it is a symbolic link or a submodule"
    if not all(blob.is_available for blob in blobs):
        return "this clone lacks it"
    if any(blob.size > MAX_FILE_BYTES for blob in blobs):
        return f"it is over {MAX_FILE_BYTES // 2**20} MiB"
    if any(b"\0" in blob.start(_SNIFFED_BYTES) for blob in blobs):
        return "it is binary"
    return None


def _lines_of(old: Blob | None, new: Blob | None) -> list[Line]:
    """Interleave all lines of both versions."""
    before, after = _split(old), _split(new)
    deleted: set[int] = set()
    added: set[int] = set()
    for hunk in ChangedFile("", None, "modified", _joined(before), _joined(after)).patch().hunks:
        deleted.update(range(hunk.old_start, hunk.old_start + hunk.old_lines))
        added.update(range(hunk.new_start, hunk.new_start + hunk.new_lines))

    lines = []
    old_number = new_number = 1
    while old_number <= len(before) or new_number <= len(after):
        if old_number in deleted:
            lines.append(Line("deleted", old_number, None, before[old_number - 1]))
            old_number += 1
        elif new_number in added:
            lines.append(Line("added", None, new_number, after[new_number - 1]))
            new_number += 1
        else:
            lines.append(Line("same", old_number, new_number, after[new_number - 1]))
            old_number += 1
            new_number += 1
    return lines


def _split(blob: Blob | None) -> list[str]:
    """Split as the checks do, so that their line numbers hold."""
    text = text_of(blob)
    return text.removesuffix("\n").split("\n") if text else []


def _joined(lines: Sequence[str]) -> Blob:
    return LooseBlob("".join(f"{line}\n" for line in lines).encode())


def _hunks(lines: Sequence[Line], kept: Sequence[int]) -> list[list[Line]]:
    hunks: list[list[Line]] = []
    previous = None
    for index in kept:
        if index - 1 != previous:
            hunks.append([])
        hunks[-1].append(lines[index])
        previous = index
    return hunks
