"""A folder that holds some of the head's files, and later the same of the base."""

from collections.abc import Callable, Mapping
from pathlib import Path, PureWindowsPath

from reviewer.errors import ReviewerError
from reviewer.git.change import Change
from reviewer.git.fetch import try_to_fetch
from reviewer.git.snapshot import Blob
from reviewer.limits import MAX_FILE_BYTES, MAX_SOURCE_BYTES
from reviewer.runners.workspace import write_over


def head_blobs(change: Change, is_wanted: Callable[[str], bool]) -> dict[str, Blob]:
    blobs = {path: blob for path, blob in change.head.blobs() if is_wanted(path) and _stays_inside(path)}
    repository = change.repository
    if repository.is_partial and try_to_fetch(repository, {str(blob.oid) for blob in blobs.values()}):
        raise ReviewerError("this partial clone lacks source files, and cannot fetch them")
    if sum(min(blob.size, MAX_FILE_BYTES) for blob in blobs.values()) > MAX_SOURCE_BYTES:
        raise ReviewerError(f"the project has over {MAX_SOURCE_BYTES // 2**20} MiB of source")
    return blobs


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write into a folder that holds no link."""
    for parent in {(folder / path).parent for path in files}:
        parent.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (folder / path).write_bytes(content)


def turn_into_base(
    folder: Path, change: Change, is_wanted: Callable[[str], bool], content_of: Callable[[Blob], bytes]
) -> None:
    files: dict[str, bytes | None] = {}
    for file in change.files:
        if is_wanted(file.path) and _stays_inside(file.path):
            files[file.path] = None
    for file in change.files:
        old_path = file.old_path or file.path
        if file.old and is_wanted(old_path) and _stays_inside(old_path):
            files[old_path] = content_of(file.old)
    write_over(folder, files)
    # Python would import an empty folder.
    for path in files:
        for parent in Path(path).parents[:-1]:
            if (folder / parent).is_dir() and not any((folder / parent).iterdir()):
                (folder / parent).rmdir()


def _stays_inside(path: str) -> bool:
    """Git checks the names in a tree only when it checks one out."""
    # The Windows flavour reads both kinds of slash, and drives.
    parsed = PureWindowsPath(path)
    return not parsed.anchor and ".." not in parsed.parts
