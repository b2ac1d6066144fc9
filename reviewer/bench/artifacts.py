"""Keeping each attempt's raw answer, solution and test output beside the results."""

import hashlib
import os
import re
import shutil
import stat
from contextlib import suppress
from pathlib import Path

_MAX_FILES = 100
_MAX_DEPTH = 50
_MAX_FILE_BYTES = 2**20
_UNWANTED = ("node_modules", "__pycache__")
Listing = dict[Path, tuple[int, int]]


def fresh_folder(results: Path, entry: str, task_set: str, task: str, attempt: int) -> Path:
    # The digest keeps apart names that differ only in case or punctuation.
    digest = hashlib.sha256(repr((results.name, entry, task_set, task)).encode()).hexdigest()[:6]
    folder = (
        results.with_name(f"{results.stem}-artifacts") / _slug(entry) / f"{_slug(task)}-{digest}-{attempt}"
    )
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def keep_text(file: Path, text: str) -> None:
    file.write_bytes(text.encode(errors="backslashreplace"))


def list_files(folder: Path) -> Listing:
    """The size and the time of each regular file."""
    files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _UNWANTED]
        if len(Path(parent).relative_to(folder).parts) >= _MAX_DEPTH:
            folders.clear()
        for file in (Path(parent, name) for name in names):
            with suppress(OSError):
                if stat.S_ISREG((facts := file.lstat()).st_mode):
                    files[file.relative_to(folder)] = (facts.st_size, facts.st_mtime_ns)
    return files


def keep_solution(folder: Path, before: Listing, wanted: tuple[str, ...], kept: Path) -> None:
    """The solution files, and whatever else the solver wrote."""
    now = list_files(folder)
    files = [file for file in now if file.as_posix() in wanted or now[file] != before.get(file)]
    for file in sorted(files, key=lambda file: (file.as_posix() not in wanted, file))[:_MAX_FILES]:
        if now[file][0] <= _MAX_FILE_BYTES:
            # As .txt, so that the user's own pytest never collects an agent's conftest.py.
            copy = kept / "solution" / f"{file}.txt"
            with suppress(OSError):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / file, copy)


def _slug(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII).strip(".-")[:80] or "unnamed"
