"""A long run of added lines that stands elsewhere too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewer.checks.copies.copy import Copy, is_built_from, severity_of
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version

_LEAST_LINES = 10
_LEAST_STATEMENTS = 8
_MEDIUM_STATEMENTS = 20
_MEDIUM_STATEMENTS_PASTED_TWICE = 10
# A line that more files have is an idiom, and leads to no original.
_MAX_HOLDERS = 8
# So is a line that one file repeats more often.
_MAX_REPEATS = 50


# For a run laid against an original at some offset, the position up to which they have been compared.
_Followed = dict[tuple[str, int, str, int], int]


class _Line(NamedTuple):
    number: int
    text: str


class Anchor(NamedTuple):
    """An added line to search for, and the run of added lines that it stands in."""

    file: SourceFile
    run: list[_Line]
    position: int

    @property
    def line(self) -> _Line:
        return self.run[self.position]


def anchors_in(file: SourceFile) -> Iterator[Anchor]:
    """Yield the longest line of each stretch. Any block that is long enough covers a whole stretch."""
    stretch = (_LEAST_LINES + 1) // 2
    for run in _added_runs(file):
        lengths = [len(line.text) for line in run]
        for start in range(0, len(run) - stretch + 1, stretch):
            yield Anchor(file, run, max(range(start, start + stretch), key=lengths.__getitem__))


def copied_blocks(
    reading: Reading, anchors: Sequence[Anchor], versions: Sequence[Version], known: Sequence[Copy]
) -> Iterator[Copy]:
    """Yield the copies that the anchors lead to, apart from those inside the `known` ones."""
    if not anchors:
        return
    wanted = {anchor.line.text for anchor in anchors}
    holders: dict[str, list[Version]] = defaultdict(list)
    for version in versions:
        for text in wanted.intersection(map(str.strip, version.text.split("\n"))):
            holders[text].append(version)

    copies = list(known)
    followed: _Followed = {}
    for anchor in anchors:
        if any(copy.path == anchor.file.path and anchor.line.number in copy.lines for copy in copies):
            continue
        candidates = holders[anchor.line.text]
        if len(candidates) > _MAX_HOLDERS:
            candidates = [anchor.file.new]
        for version in candidates:
            copy = _copy_from(reading, anchor, version, followed)
            if copy:
                copies.append(copy)
                yield copy
                break


def _code_lines(version: Version) -> list[_Line]:
    """List a file's stripped lines, without comments and lone brackets."""
    lines = []
    for number, line in enumerate(version.lines, 1):
        text = line.strip()
        if len(text) > 3 and not text.startswith(version.code.comment_starts):
            lines.append(_Line(number, text))
    return lines


def _added_runs(file: SourceFile) -> list[list[_Line]]:
    if len(file.added_lines) < _LEAST_LINES:
        return []
    runs: list[list[_Line]] = [[]]
    for line in file.new.once(_code_lines):
        if line.number in file.added_lines:
            runs[-1].append(line)
        elif runs[-1]:
            runs.append([])
    return [run for run in runs if len(run) >= _LEAST_LINES]


def _copy_from(reading: Reading, anchor: Anchor, original: Version, followed: _Followed) -> Copy | None:
    file = anchor.file
    if is_built_from(file.path, original.path):
        return None
    for block, original_line in _shared_blocks(anchor, original, followed):
        content = "\n".join(line.text for line in block)
        lines = range(block[0].number, block[-1].number + 1)
        if len(block) < _LEAST_LINES or not _is_one_more(reading, content):
            continue
        # Of two new blocks, the later is the copy.
        is_original_new = _is_added(reading, original.path, original_line)
        if is_original_new and (original.path, original_line + len(lines)) > (file.path, lines[0]):
            continue
        statement_count = file.new.code.count_statements(lines[0], lines[-1])
        if statement_count >= _LEAST_STATEMENTS:
            # Whoever pastes a block twice into one file could have written a function.
            is_pasted_twice = is_original_new and original is file.new
            least = _MEDIUM_STATEMENTS_PASTED_TWICE if is_pasted_twice else _MEDIUM_STATEMENTS
            severity = severity_of(statement_count >= least, file.path, original.path)
            message = f"A block of {len(lines)} lines repeats {code(f'{original.path}:{original_line}')}."
            return Copy(severity, file.path, lines, message, content)
    return None


def _shared_blocks(
    anchor: Anchor, original: Version, followed: _Followed
) -> Iterator[tuple[list[_Line], int]]:
    """Yield the added lines that match around each repeat of the anchor, and the line where it starts."""
    file, run, position = anchor
    anchor_line = anchor.line
    lines = original.once(_code_lines)
    repeats = original.once(_indexes_by_text).get(anchor_line.text, [])
    if len(repeats) > _MAX_REPEATS:
        return
    for index in repeats:
        alignment = (file.path, run[0].number, original.path, index - position)
        is_itself = original is file.new and lines[index] == anchor_line
        if is_itself or position < followed.get(alignment, 0):
            continue
        before = _shared_length(run, range(position - 1, -1, -1), lines, range(index - 1, -1, -1))
        after = _shared_length(run, range(position, len(run)), lines, range(index, len(lines)))
        followed[alignment] = position + after
        yield run[position - before : position + after], lines[index - before].number


def _indexes_by_text(version: Version) -> dict[str, list[int]]:
    indexes = defaultdict(list)
    for index, line in enumerate(version.once(_code_lines)):
        indexes[line.text].append(index)
    return indexes


def _shared_length(these: list[_Line], these_steps: range, those: list[_Line], those_steps: range) -> int:
    length = 0
    for this, that in zip(these_steps, those_steps, strict=False):
        if these[this].text != those[that].text:
            break
        length += 1
    return length


def _is_added(reading: Reading, path: str, line: int) -> bool:
    return any(file.path == path and line in file.added_lines for file in reading.files)


def _is_one_more(reading: Reading, content: str) -> bool:
    """Whether the block stands more often than it did."""
    gain = 0
    for file in reading.files:
        if file.language:
            gain += _times_in(file.new, content) - _times_in(file.old, content)
    return gain > 0


def _times_in(version: Version, content: str) -> int:
    if content.partition("\n")[0] not in version.text:
        return 0
    return "\n".join(line.text for line in version.once(_code_lines)).count(content)
