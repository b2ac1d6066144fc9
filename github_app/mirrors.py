"""One bare mirror a repository. They are a cache: the least recently used go when the disk cap is reached."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from github_app.locks import lock
from reviewer.errors import ReviewerError
from reviewer.git.mirror import update_mirror
from reviewer.git.repository import Repository
from reviewer.github.credentials import git_environ
from reviewer.github.location import Location

# In a mirror: its size in bytes. The file's time is that of the last use.
_SIZE_FILE = "size"


class Fetched(NamedTuple):
    repository: Repository
    base: str


class Mirrors:
    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder, self._max_bytes = folder, max_bytes

    @contextmanager
    def fetched(
        self, key: tuple[int, int], location: Location, token: str, *, base: str, head: str
    ) -> Iterator[Fetched]:
        """`key` is the installation and the repository's id. `base` is a ref or a commit."""
        mirror = self._folder / "{}-{}.git".format(*key)
        with self._in_use(mirror, shared=True), lock(self._lock_file(mirror, "fetch")) as fetching:
            url, environ = f"{location.web_url}.git", git_environ(location, token, {})
            repository, tip = update_mirror(mirror, url, environ, base=base, head=head)
            before, size = _recorded_size(mirror), _measured_size(mirror)
            (mirror / _SIZE_FILE).write_text(str(size))
            fetching.close()
            if size <= self._max_bytes:
                if size > before:
                    self._make_room()
                yield Fetched(repository, tip)
                return
        self._delete(mirror)
        raise ReviewerError(
            f"The repository takes {size / 2**20:,.0f} MiB, over the App's cap on disk. "
            "Its operator can raise `REVIEWER_APP_DISK_MB`."
        )

    def remove(self, installation: int, repository_id: int = 0) -> bool:
        """False if a mirror is in use, and so is still there."""
        found = self._folder.glob(f"{installation}-{repository_id or '*'}.git")
        return all([self._delete(mirror) for mirror in found])  # noqa: C419

    def _make_room(self) -> None:
        mirrors = sorted(self._folder.glob("*.git"), key=_last_use)
        sizes = list(map(_recorded_size, mirrors))
        excess = sum(sizes) - self._max_bytes
        for mirror, size in zip(mirrors, sizes, strict=True):
            if excess > 0 and self._delete(mirror):
                excess -= size

    def _delete(self, mirror: Path) -> bool:
        with suppress(BlockingIOError), self._in_use(mirror, shared=False):
            # Without it, what a killed deletion leaves is no repository, and is made anew.
            (mirror / "HEAD").unlink(missing_ok=True)
            shutil.rmtree(mirror, ignore_errors=True)
            return True
        return False

    def _in_use(self, mirror: Path, *, shared: bool) -> BinaryIO:
        return lock(self._lock_file(mirror, "use"), shared=shared, wait=shared)

    def _lock_file(self, mirror: Path, purpose: str) -> Path:
        return self._folder.parent / "locks" / f"{mirror.stem}.{purpose}"


def _measured_size(mirror: Path) -> int:
    size = 0
    for path in (mirror / "objects").rglob("*"):
        with suppress(FileNotFoundError):
            size += path.stat().st_blocks * 512
    return size


def _recorded_size(mirror: Path) -> int:
    with suppress(OSError, ValueError):
        return int((mirror / _SIZE_FILE).read_text())
    return 0


def _last_use(mirror: Path) -> float:
    with suppress(OSError):
        return (mirror / _SIZE_FILE).stat().st_mtime
    return 0
