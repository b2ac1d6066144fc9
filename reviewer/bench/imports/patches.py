"""Applying a patch with `git apply`, in a scratch repository that holds only the files it names.

The scratch repository does not borrow the clone's objects, since git would then update their times.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, cast

import pygit2
from pygit2.enums import FileMode

from reviewer.git.change import Change, ChangedFile
from reviewer.git.command import GitFailed, run_git
from reviewer.git.snapshot import LooseBlob, Snapshot
from reviewer.languages.table import is_comparable, is_source
from reviewer.prose import code

_INVALID = "the patch is not a valid diff"
_MISFIT = "the patch does not apply"
_NO_NEWLINE_MARK = re.compile(rb"^\\.*\n", re.MULTILINE)
_NEW_FILE_WITHOUT_MODE = re.compile(rb"^(diff --git .*\n)(?=(index .*\n)?--- /dev/null\n)", re.MULTILINE)
_DELETION_WITHOUT_MODE = re.compile(
    rb"^(diff --git .*\n)(?=(index .*\n)?--- .*\n\+\+\+ /dev/null\n)", re.MULTILINE
)
_BLANK_LINES_BEFORE_HUNK = re.compile(rb"(?<!\n)\n\n+(?=@@ )")
_CHANGED_LINE = re.compile(rb"^(?!--- |\+\+\+ |-- $)[-+]", re.MULTILINE)
_GLOB_CHARACTER = re.compile(r"[\\*?[]")


class DoesNotApply(Exception):
    """Its argument says why."""


class _PatchedFile(NamedTuple):
    """A file as `git apply --numstat` lists it. The paths differ only for a rename or a copy."""

    old_path: str
    path: str
    # None for binary data.
    changed_lines: int | None


def apply_patch(base: Snapshot, commit: str, patch: str) -> Change:
    """The source files that the patch changes. Others have no units, and are not applied."""
    text = _with_plain_line_ends(patch.encode())
    text = _NO_NEWLINE_MARK.sub(b"", text)
    # Models leave out the mode, and git then takes /dev/null for a file of that name.
    text = _NEW_FILE_WITHOUT_MODE.sub(rb"\1new file mode 100644\n", text)
    text = _DELETION_WITHOUT_MODE.sub(rb"\1deleted file mode 100644\n", text)
    with TemporaryDirectory() as folder:
        scratch = pygit2.init_repository(folder, bare=True)
        try:
            listed = _list_files(scratch, text)
        except DoesNotApply:
            # Not done at first, since such a line may be context that has lost its space.
            text = _BLANK_LINES_BEFORE_HUNK.sub(b"\n", text)
            listed = _list_files(scratch, text)
        sources = [file for file in listed if is_source(file.old_path) or is_source(file.path)]
        files = _apply(scratch, base, text, sources) if sources else []
    return Change(base.repository, commit, commit, base, base, tuple(files))


def _with_plain_line_ends(text: bytes) -> bytes:
    """Counts depend neither on line ends nor on the last one, which JSON writers often strip."""
    if not text:
        return text
    return text.replace(b"\r\n", b"\n").removesuffix(b"\n") + b"\n"


def _list_files(scratch: pygit2.Repository, patch: bytes) -> list[_PatchedFile]:
    forwards = _git_apply(scratch, patch, ["--numstat", "-z"], _INVALID).split("\0")[:-1]
    # Git lists only a file's new path. Reversed, the patch gives the old paths, last file first.
    backwards = _git_apply(scratch, patch, ["--numstat", "-z", "--reverse"], _INVALID).split("\0")[:-1]
    files = []
    for row, reversed_row in zip(forwards, reversed(backwards), strict=True):
        added, deleted, path = row.split("\t", 2)
        old_path = reversed_row.split("\t", 2)[2]
        changed_lines = None if added == "-" else int(added) + int(deleted)
        files.append(_PatchedFile(old_path, path, changed_lines))

    # Git passes over what follows a hunk's stated length, which would give too small a size.
    hunks = patch.partition(b"\n@@")[2]
    if len(_CHANGED_LINE.findall(hunks)) > sum(file.changed_lines or 0 for file in files):
        raise DoesNotApply(f"{_INVALID}: it has changed lines that no hunk counts")
    return files


def _apply(
    scratch: pygit2.Repository, base: Snapshot, patch: bytes, sources: list[_PatchedFile]
) -> list[ChangedFile]:
    paths = {file.path for file in sources}
    if len(paths) < len(sources) or any(file.changed_lines is None for file in sources):
        raise DoesNotApply("the patch has a source file twice, or as binary data")
    for path in paths | {file.old_path for file in sources}:
        _copy_to_index(scratch, base, path)
    scratch.index.write()

    options = ["--cached", "--unidiff-zero"]
    for path in paths:
        options.append("--include=" + _GLOB_CHARACTER.sub(r"\\\g<0>", path))
    _git_apply(scratch, patch, options, _MISFIT)
    scratch.index.read()

    files: list[ChangedFile] = []
    for file in sources:
        files.extend(_changed_files(scratch, base, file))
    return files


def _copy_to_index(scratch: pygit2.Repository, base: Snapshot, path: str) -> None:
    try:
        path.encode()
    except UnicodeEncodeError:
        raise DoesNotApply(f"{_MISFIT}: a file's name is not UTF-8") from None
    if {"", ".", ".."} & set(path.split("/")):
        raise DoesNotApply(f"{_MISFIT}: {code(path)} is not a path inside the repository")
    if blob := base.blob(path):
        oid = scratch.create_blob(_with_plain_line_ends(blob.data))
        scratch.index.add(pygit2.IndexEntry(path, oid, FileMode.BLOB))
    elif path in base:
        raise DoesNotApply(f"{_MISFIT}: {code(path)} is not a regular file")


def _changed_files(scratch: pygit2.Repository, base: Snapshot, file: _PatchedFile) -> Iterator[ChangedFile]:
    old = base.blob(file.old_path)
    if file.path not in scratch.index:
        yield ChangedFile(file.path, None, "deleted", old, None)
        return
    new = LooseBlob(cast(pygit2.Blob, scratch[scratch.index[file.path].id]).data)
    is_moved = file.old_path not in scratch.index
    if old and file.path == file.old_path:
        yield ChangedFile(file.path, None, "modified", old, new)
    elif is_moved and is_comparable(file.old_path, file.path):
        yield ChangedFile(file.path, file.old_path, "renamed", old, new)
    else:
        yield ChangedFile(file.path, None, "added", None, new)
        if is_moved:
            yield ChangedFile(file.old_path, None, "deleted", old, None)


def _git_apply(scratch: pygit2.Repository, patch: bytes, options: list[str], problem: str) -> str:
    # The user's settings, such as `apply.whitespace`, must not change a count.
    environ = {"GIT_DIR": scratch.path, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    arguments = ["apply", "--whitespace=nowarn", *options]
    try:
        return run_git(Path(scratch.path), *arguments, stdin=os.fsdecode(patch), environ=environ)
    except GitFailed as error:
        raise DoesNotApply(f"{problem}: {code(error.cause.removeprefix('error: '))}") from None
