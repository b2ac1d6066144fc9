"""File locks, which hold between threads and between processes, and end when their holder dies."""

import fcntl
from pathlib import Path
from typing import BinaryIO


def lock(path: Path, *, shared: bool = False, wait: bool = True) -> BinaryIO:
    """Held until the file is closed. Without `wait`, raises BlockingIOError if it is taken."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a+b")
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
    except OSError:
        file.close()
        raise
    return file
