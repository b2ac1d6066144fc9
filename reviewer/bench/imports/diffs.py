"""Reading a unified diff. libgit2's reader takes only git's form, and fails on some of that."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewer.git.quoting import unquoted

_HUNK = re.compile(rb"@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
_GIT_HEADER = b"diff --git "
_MOVE = re.compile(rb"(rename|copy) (from|to) (.*)")
_INVALID = "the patch is not a valid diff"


class DoesNotApply(Exception):
    """Its argument says why."""


class Hunk(NamedTuple):
    # Counted from 0.
    start: int
    before: list[bytes]
    after: list[bytes]


@dataclass
class FileDiff:
    # None on the side where the file does not exist.
    old_path: str | None
    new_path: str | None
    is_copy: bool = False
    is_binary: bool = False
    hunks: list[Hunk] = field(default_factory=list)


def read_diff(patch: str) -> list[FileDiff]:
    # Counts depend neither on line ends nor on the last one, which JSON writers often strip.
    lines = deque(patch.encode().replace(b"\r\n", b"\n").removesuffix(b"\n").split(b"\n"))
    files: list[FileDiff] = []
    in_git_header = False
    while lines:
        line = lines.popleft()
        if line.startswith(_GIT_HEADER):
            # Both halves are one name, unless later lines give the two.
            names = line.removeprefix(_GIT_HEADER)
            path = _path(names[: len(names) // 2])
            files.append(FileDiff(path, path))
            in_git_header = True
        elif line.startswith(b"--- ") and lines and lines[0].startswith(b"+++ "):
            old, new = _path(line[4:]), _path(lines.popleft()[4:])
            if in_git_header and (new or old) in (files[-1].old_path, files[-1].new_path):
                files[-1].old_path, files[-1].new_path = old, new
            else:
                # Outside git, two names are those of a file and its backup.
                files.append(FileDiff(old and (new or old), new))
            in_git_header = False
        elif line.startswith(b"@@") and files and not in_git_header:
            files[-1].hunks.append(_read_hunk(line, lines))
        elif line.startswith(b"@@") or (files and line.startswith((b"+", b"-")) and line != b"-- "):
            # Passing over lines that no hunk counts would give too small a size.
            raise DoesNotApply(_INVALID)
        elif in_git_header:
            _read_git_header(line, files[-1])
    if not files:
        raise DoesNotApply(_INVALID)
    return files


def _read_git_header(line: bytes, file: FileDiff) -> None:
    if line.startswith(b"new file mode"):
        file.old_path = None
    elif line.startswith(b"deleted file mode"):
        file.new_path = None
    elif line.startswith((b"Binary files ", b"GIT binary patch")):
        file.is_binary = True
    elif move := _MOVE.fullmatch(line):
        file.is_copy = move[1] == b"copy"
        if move[2] == b"from":
            file.old_path = unquoted(move[3])
        else:
            file.new_path = unquoted(move[3])


def _read_hunk(header: bytes, lines: deque[bytes]) -> Hunk:
    if not (numbers := _HUNK.match(header)):
        raise DoesNotApply(_INVALID)
    start, old_lines, new_lines = map(int, numbers.groups(b"1"))
    hunk = Hunk(start - bool(old_lines), [], [])
    while (len(hunk.before), len(hunk.after)) != (old_lines, new_lines):
        if not lines or lines[0][:1] not in b" -+\\":
            raise DoesNotApply(_INVALID)
        line = lines.popleft() or b" "
        if line[0] in b" -":
            hunk.before.append(line[1:])
        if line[0] in b" +":
            hunk.after.append(line[1:])
    return hunk


def _path(name: bytes) -> str | None:
    """Without its date and its first folder, as `patch -p1` reads it."""
    path = unquoted(name.partition(b"\t")[0].rstrip())
    return None if path == "/dev/null" else path.split("/", 1)[-1]
