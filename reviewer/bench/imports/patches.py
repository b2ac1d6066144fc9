"""Applying a patch to a commit in memory: neither the clone nor the disk is written to."""

from collections.abc import Iterator, Sequence

from reviewer.bench.imports.diffs import DoesNotApply, FileDiff, Hunk, read_diff
from reviewer.git.change import Change, ChangedFile
from reviewer.git.snapshot import LooseBlob, Snapshot
from reviewer.languages.table import is_comparable, is_source

_MISFIT = "the patch does not apply"


def apply_patch(base: Snapshot, commit: str, patch: str) -> Change:
    """The source files that the patch changes. Others have no units, and may be binary."""
    files: dict[str, ChangedFile] = {}
    for diff in read_diff(patch):
        paths = [path for path in (diff.old_path, diff.new_path) if path is not None]
        if not any(map(is_source, paths)):
            continue
        if any("\0" in path or {"", ".", ".."} & set(path.split("/")) for path in paths):
            raise DoesNotApply(_MISFIT)
        for file in _changed(base, diff):
            if diff.is_binary or file.path in files:
                raise DoesNotApply("the patch has a source file twice, or as binary data")
            files[file.path] = file
    return Change(base.repository, commit, commit, base, base, tuple(files.values()))


def _changed(base: Snapshot, diff: FileDiff) -> Iterator[ChangedFile]:
    old_path, path = diff.old_path, diff.new_path
    old = base.blob(old_path) if old_path else None
    if (old_path and not old) or (path and path != old_path and path in base):
        raise DoesNotApply(_MISFIT)
    new = LooseBlob(_apply_hunks(old.data if old else b"", diff.hunks))
    if not path and diff.hunks and new.size:
        raise DoesNotApply(_MISFIT)
    if path and path == old_path:
        yield ChangedFile(path, None, "modified", old, new)
    elif path and old_path and not diff.is_copy and is_comparable(old_path, path):
        yield ChangedFile(path, old_path, "renamed", old, new)
    else:
        if path:
            yield ChangedFile(path, None, "added", None, new)
        if old_path and not diff.is_copy:
            yield ChangedFile(old_path, None, "deleted", old, None)


def _apply_hunks(content: bytes, hunks: Sequence[Hunk]) -> bytes:
    """As git does, and libgit2 does not, take the nearest place where all of a hunk's old lines stand."""
    lines = content.replace(b"\r\n", b"\n").removesuffix(b"\n").split(b"\n") if content else []
    result: list[bytes] = []
    done = shift = 0
    for stated, before, after in hunks:
        places = (
            place
            for place in range(done, len(lines) - len(before) + 1)
            if not before or (lines[place] == before[0] and lines[place : place + len(before)] == before)
        )
        nearest = min(((abs(place - stated - shift), place) for place in places), default=None)
        if nearest is None:
            raise DoesNotApply(_MISFIT)
        start = nearest[1]
        result += lines[done:start] + after
        done, shift = start + len(before), start - stated
    return b"".join(line + b"\n" for line in result + lines[done:])
