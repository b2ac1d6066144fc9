"""What earlier runs of triage found, a file for each head. Losing or damaging one costs only its review."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

import reviewer
from reviewer.git.cache import cache_folder
from reviewer.git.merging import MergeState
from reviewer.git.repository import Repository
from reviewer.model.outline import digest
from reviewer.model.results import Review
from reviewer.triage.similar import Edits

_FOLDER = "triage-1"
_MAX_ENTRIES = 2000


class Examined(msgspec.Struct, frozen=True, kw_only=True):
    review: Review
    edits: Edits
    merge: MergeState
    # Why `merge` is not known.
    merge_problem: str | None
    # Of the change's first commit.
    title: str
    time: int
    # A digest of what can change while the head stays, such as the base's tip.
    surroundings: bytes


class Memory:
    def __init__(self, repository: Repository, circumstances: str) -> None:
        self._folder = cache_folder(repository) / _FOLDER
        self._circumstances = [circumstances, _describe_own_code()]

    def recall(self, key: str) -> Examined | None:
        try:
            return msgspec.json.decode(self._path(key).read_bytes(), type=Examined)
        except (OSError, ValueError):
            return None

    def remember(self, key: str, examined: Examined) -> None:
        with suppress(OSError, ValueError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(key).write_bytes(msgspec.json.encode(examined))

    def forget_oldest(self) -> None:
        with suppress(OSError):
            oldest_first = sorted(self._folder.iterdir(), key=os.path.getmtime)
            for path in oldest_first[:-_MAX_ENTRIES]:
                path.unlink()

    def _path(self, key: str) -> Path:
        return self._folder / digest([*self._circumstances, key]).hex()


def _describe_own_code() -> str:
    """An upgrade from git keeps the version number, and may still change a check."""
    return str(max(map(os.path.getmtime, Path(reviewer.__file__).parent.rglob("*.py"))))
