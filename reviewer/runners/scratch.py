"""Temporary folders for test runs, and removing those that a killed review left."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PREFIX = "reviewer-"
# Written once the folder is locked. A folder without it is just being made, or is not ours.
_MARKER = "locked-while-in-use"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Make a folder that is locked for as long as this process uses it."""
    with ExitStack() as stack:
        temporary = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
        scratch = Path(stack.enter_context(temporary)).resolve()
        # Where the file system has no locks, nothing is marked, and so nothing is removed.
        with suppress(OSError):
            stack.enter_context(_locked(scratch))
            (scratch / _MARKER).touch()
            _remove_abandoned(scratch)
        yield scratch


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Lock a folder, or raise OSError. The system frees the lock however the process ends."""
    if sys.platform == "win32":
        raise OSError("folders cannot be locked")
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def _remove_abandoned(scratch: Path) -> None:
    for folder in scratch.parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if folder.lstat().st_uid != os.getuid() or not (folder / _MARKER).exists():
                continue
            with _locked(folder):
                shutil.rmtree(folder, ignore_errors=True)
                if folder.exists():
                    # Tests left read-only folders. Our own clean-up copes with those.
                    folder.rename(scratch / folder.name)
