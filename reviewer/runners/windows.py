"""Starting commands on Windows, where our shell lines need the shell that comes with Git."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from reviewer.errors import ReviewerError
from reviewer.git.command import run_git

_SHELLS = ("sh", "bash")
_BATCH_SUFFIXES = (".bat", ".cmd")
_CODE_TO_CMD = re.compile(r'["%&<>^|\r\n]')


def startable(command: Sequence[str | Path]) -> list[str]:
    """Return the command in a form that Windows can start, and in which `cmd.exe` reads no argument."""
    program, *arguments = map(str, command)
    if program in _SHELLS:
        return [_git_shell(program), *arguments]
    path = Path(program)
    is_batch_file = path.suffix.lower() in _BATCH_SUFFIXES
    # npm writes a launcher for sh beside each batch file.
    script = path.with_suffix("") if is_batch_file else path
    if _is_shell_script(script):
        return [_git_shell("sh"), script.as_posix(), *arguments]
    if is_batch_file and any(map(_CODE_TO_CMD.search, arguments)):
        raise OSError(f"{path.name} is a batch file, and would run its arguments as code")
    return [program, *arguments]


def _is_shell_script(path: Path) -> bool:
    if not path.is_absolute() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(9) == b"#!/bin/sh"


@cache
def _git_shell(name: str) -> str:
    """Git's installer leaves its shells off PATH, and the `bash` that is there starts WSL."""
    git_programs = Path(run_git(Path.cwd(), "--exec-path").strip())
    for folder in git_programs.parents:
        shell = folder / "bin" / f"{name}.exe"
        if shell.is_file():
            return str(shell)
    raise ReviewerError(f"Git's {name} was not found. Install Git for Windows, and put it first on PATH.")
