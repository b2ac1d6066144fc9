"""What generated code may see and use while it is tested. Only the user's sandbox confines it."""

import os
import shlex
import site
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reviewer.bench.sandbox import Sandbox
from reviewer.runners.process import Ended, shell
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


@dataclass(frozen=True)
class _Limited(Workspace):
    sandbox: Sandbox | None = None

    def run(self, command: str | Sequence[str | Path], seconds: float) -> Ended:
        if sys.platform == "win32":
            return super().run(command, seconds)
        line = command if isinstance(command, str) else shlex.join(map(str, command))
        # The data segment, as Node reserves far more address space than it uses.
        limits = f"ulimit -c 0; ulimit -d {MAX_MEMORY_BYTES // 1024}; ulimit -f {MAX_WRITTEN_BYTES // 512}"
        line = f"{limits}; exec {line}"
        if self.sandbox is None:
            return super().run(line, seconds)
        # A container inherits no variables. These hold no secret, so they may stand in a command line.
        variables = [f"{name}={value}" for name, value in self.environ.items()]
        inside = ["env", *variables, *shell(line)]
        return super().run(self.sandbox.around(inside, self.scratch, self.folder), seconds)


def limited(place: Workspace, sandbox: Sandbox | None = None) -> Workspace:
    """The same place, with limits on its commands, and a home that holds no credentials."""
    home, temporary = str(place.new_folder()), str(place.new_folder())
    environ = {**place.environ, "HOME": home, "USERPROFILE": home, "TMPDIR": temporary, "TEMP": temporary}
    return _Limited(**{**vars(place), "environ": environ}, sandbox=sandbox)
