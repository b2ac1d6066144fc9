"""Files that Git LFS keeps outside the repository's objects."""

import re
from pathlib import Path

from reviewer.git.repository import Repository
from reviewer.git.search import files_holding
from reviewer.git.snapshot import Snapshot

POINTER_START = "version https://git-lfs.github.com/spec/v1"
_POINTER = re.compile(rb"version \S+\noid sha256:([0-9a-f]{64})\nsize \d+\n")
_FILTER = {
    "filter.lfs.process": "git-lfs filter-process",
    "filter.lfs.smudge": "git-lfs smudge -- %f",
    "filter.lfs.clean": "git-lfs clean -- %f",
}


def checkout_settings(repository: Repository) -> list[str]:
    """Return the options under which another clone's checkout gets this one's LFS files."""
    settings = {"lfs.storage": str(_storage(repository)), "lfs.skipdownloaderrors": "true"}
    # `git lfs install --local` sets the filter for the user's clone alone.
    if _is_set_up(repository):
        settings.update(_FILTER)
    options = []
    for name, value in settings.items():
        options += ["-c", f"{name}={value}"]
    return options


def unfetched_files(commit: str, snapshot: Snapshot) -> list[str]:
    """Return the files that a checkout gets only as pointers."""
    repository = snapshot.repository
    if not files_holding(repository, commit, ["filter=lfs"], ["*.gitattributes"], whole_words=False):
        return []
    objects = _storage(repository) / "objects"
    is_set_up = _is_set_up(repository)
    unfetched = []
    for path in files_holding(repository, commit, [POINTER_START], [], whole_words=False):
        pointer = _POINTER.fullmatch(snapshot.read(path) or b"")
        if pointer is None:
            continue
        oid = pointer[1].decode()
        if not is_set_up or not (objects / oid[:2] / oid[2:4] / oid).exists():
            unfetched.append(path)
    return unfetched


def _is_set_up(repository: Repository) -> bool:
    return repository.ask("config", "--get-regexp", r"^filter\.lfs\.(process|smudge)$") is not None


def _storage(repository: Repository) -> Path:
    return repository.common_dir / (repository.ask("config", "--type=path", "lfs.storage") or "lfs")
