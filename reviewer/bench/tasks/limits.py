"""What generated code may see and use while it is tested. This guards against accidents: it is no sandbox."""

import os
import shlex
import site
import sys
from collections.abc import Sequence
from pathlib import Path

from reviewer.runners.process import Ended
from reviewer.runners.workspace import Workspace

MAX_MEMORY_BYTES = 2 * 1024**3
# pytest captures output in a file, which endless printing would grow until the disk is full.
MAX_WRITTEN_BYTES = 64 * 1024**2
_HARMLESS = (
    "PATH",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "LD_LIBRARY_PATH",
    "SYSTEMROOT",
    "COMSPEC",
    "PATHEXT",
)


def without_secrets() -> dict[str, str]:
    """Only variables known to be harmless, since a secret can have any name."""
    kept = {name: os.environ[name] for name in _HARMLESS if name in os.environ}
    return {"PATH": os.defpath, **kept, "PYTHONUSERBASE": site.getuserbase()}


class _Limited(Workspace):
    def run(self, command: str | Sequence[str | Path], seconds: float) -> Ended:
        if sys.platform == "win32":
            return super().run(command, seconds)
        line = command if isinstance(command, str) else shlex.join(map(str, command))
        # The data segment, as Node reserves far more address space than it uses.
        limits = f"ulimit -c 0; ulimit -d {MAX_MEMORY_BYTES // 1024}; ulimit -f {MAX_WRITTEN_BYTES // 512}"
        return super().run(f"{limits}; exec {line}", seconds)


def limited(place: Workspace) -> Workspace:
    """The same place, with limits on its commands, and a home that holds no credentials."""
    home, temporary = str(place.new_folder()), str(place.new_folder())
    environ = {**place.environ, "HOME": home, "USERPROFILE": home, "TMPDIR": temporary, "TEMP": temporary}
    return _Limited(**{**vars(place), "environ": environ})
