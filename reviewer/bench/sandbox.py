"""The user's own command that confines agents and tests."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.runners.environment import for_tests
from reviewer.runners.process import run_limited
from reviewer.runners.scratch import scratch_folder

_PLACEHOLDER = "{folder}"
# A container's image may have to be pulled first.
_TRIAL_SECONDS = 300


class Sandbox(NamedTuple):
    words: tuple[str, ...]

    def around(self, command: Sequence[str], writable: Path, start: Path) -> list[str]:
        words = [word.replace(_PLACEHOLDER, str(writable)) for word in self.words]
        # A container does not start in the folder that its client does.
        return [*words, "sh", "-c", 'cd "$0" && exec "$@"', str(start), *command]


def open_sandbox(line: str) -> Sandbox:
    """Try it once, since one that does not work would make every attempt fail."""
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise ReviewerError(f"--sandbox cannot be read: {error}. Mend its quotes.") from None
    if not words:
        raise ReviewerError("--sandbox names no program. Give a command such as `bwrap` with its flags.")
    program = shutil.which(Path(words[0]).expanduser())
    if not program:
        raise ReviewerError(f"{code(words[0])} was not found. Put it on PATH, or give its full path.")
    sandbox = Sandbox((str(Path(program).absolute()), *words[1:]))
    _try(sandbox)
    return sandbox


def _try(sandbox: Sandbox) -> None:
    with scratch_folder() as scratch:
        folder = scratch / "trial"
        folder.mkdir()
        command = sandbox.around(["touch", "written"], folder, folder)
        ended = run_limited(command, folder, for_tests(os.environ), _TRIAL_SECONDS, scratch / "log")
        if ended.exit_code == 0 and (folder / "written").exists():
            return
    last_line = ended.output_tail.strip().rpartition("\n")[2]
    cause = ended.stopped or last_line or "no file appeared"
    raise ReviewerError(
        f"A command in --sandbox could not write to its folder: {code(cause)}. The sandbox must run the "
        "arguments that follow it, with `{folder}` writable at the same path."
    )
