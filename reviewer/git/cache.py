"""What we keep under a repository's git directory. Losing or damaging any of it costs only time."""

import math
import os
import sys
import time
import zlib
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from reviewer.git.change import Change
from reviewer.git.repository import Repository

T = TypeVar("T")
# Tests depend on more than we can watch, such as services and the date.
MAX_RESULT_SECONDS = 24 * 3600


def cache_folder(repository: Repository) -> Path:
    return repository.common_dir / "reviewer"


def entry_name(*circumstances: object) -> str:
    """Name an entry by all that decides it, which includes the code that made it."""
    described = ascii([_describe_own_code(), *circumstances])
    return blake2b(described.encode(), digest_size=16).hexdigest()


class Store(Generic[T]):
    """A folder of values, a file each. Once it is full, the oldest go."""

    def __init__(
        self, repository: Repository, name: str, kind: type[T], max_entries: int, max_age: float = math.inf
    ) -> None:
        self._folder = cache_folder(repository) / name
        self._kind = kind
        self._max_entries = max_entries
        self._max_age = max_age

    def recall(self, name: str) -> T | None:
        path = self._folder / name
        try:
            if abs(time.time() - path.stat().st_mtime) > self._max_age:
                return None
            return msgspec.json.decode(zlib.decompress(path.read_bytes()), type=self._kind)
        except (OSError, ValueError, zlib.error, msgspec.DecodeError):
            return None

    def remember(self, name: str, value: T) -> None:
        with suppress(OSError, ValueError):
            self._folder.mkdir(parents=True, exist_ok=True)
            # zlib's checksum exposes a file that is damaged or half written.
            (self._folder / name).write_bytes(zlib.compress(msgspec.json.encode(value), level=1))
            paths = list(self._folder.iterdir())
            if len(paths) > self._max_entries:
                for old in sorted(paths, key=os.path.getmtime)[: -self._max_entries]:
                    old.unlink()


def result_name(change: Change, *circumstances: object) -> str:
    """Name a result of the head's tree, so that `forget_results` finds it."""
    return f"{change.head.tree.id}-{entry_name(*circumstances)}"


def forget_results(change: Change) -> None:
    """Remove the results of the head's tree from every store."""
    with suppress(OSError):
        for path in cache_folder(change.repository).glob(f"*/{change.head.tree.id}-*"):
            path.unlink(missing_ok=True)


@cache
def _describe_own_code() -> str:
    """An upgrade from git keeps the version number, and may still change a check."""
    package = Path(__file__).parents[1]
    times = [path.stat().st_mtime_ns for path in package.rglob("*.py")]
    # Any install changes the time of the folder that holds our libraries, ty and ruff among them.
    libraries = Path(msgspec.__file__).parents[1]
    return repr([sys.version, str(package), sum(times), libraries.stat().st_mtime_ns])
