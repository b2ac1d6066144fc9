"""An agent given as a command line."""

import hashlib
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from reviewer.bench.sandbox import Sandbox
from reviewer.bench.solvers.agent import Agent
from reviewer.bench.task import Task
from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.runners.process import run_limited
from reviewer.runners.scratch import scratch_folder

_PLACEHOLDER = "{prompt}"
_WHOLE_ARGUMENT = re.compile(r"(--?[\w-]+=)?\{prompt\}")
_ASSIGNMENT = re.compile(r"\w+=")
_OPERATOR = re.compile(r"[|&;]+$|\d?[<>]")
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "fish")


def command_agent(line: str, name: str | None, seconds: float, sandbox: Sandbox | None) -> Agent:
    """With `{prompt}` no shell is involved. Without it, a shell runs the line with the prompt on stdin."""
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise ReviewerError(f"--agent-command cannot be read: {error}. Mend its quotes.") from None
    program = next((word for word in words if not _ASSIGNMENT.match(word)), None)
    if not program:
        raise ReviewerError("--agent-command names no program. Give the command that starts the agent.")
    # The line itself may hold a key, and results get published.
    digest = hashlib.sha256(os.fsencode(line)).hexdigest()[:6]
    entry = name or f"{Path(program).name}-{digest}"
    # Another line under the same name is another version of that agent.
    version = digest if name else None
    # The agent starts in another folder.
    located = str(Path(program).expanduser().absolute()) if "/" in program else program
    if _PLACEHOLDER not in line:
        if re.fullmatch(r"[\w./+-]+", program):
            if not _shell_finds(located):
                raise _not_found(program)
            if line.startswith(program):
                line = shlex.quote(located) + line.removeprefix(program)
        return Agent(
            entry, lambda *_: ["sh", "-c", line], seconds, sandbox, prompt_on_stdin=True, version=version
        )
    _refuse_prompt_as_code(words)
    found = shutil.which(located)
    if not found:
        raise _not_found(program)
    # Windows looks on PATH for `.exe` files alone.
    words[words.index(program)] = found if sys.platform == "win32" else located
    if _ASSIGNMENT.match(words[0]):
        words.insert(0, "env")

    def command_line(task: Task, folder: Path, prompt: str) -> list[str]:
        return [word.replace(_PLACEHOLDER, prompt) for word in words]

    return Agent(entry, command_line, seconds, sandbox, version=version)


def _shell_finds(program: str) -> bool:
    with scratch_folder() as scratch:
        ended = run_limited(
            ["sh", "-c", 'command -v "$0"', program], scratch, os.environ, 60, scratch / "log"
        )
    return ended.exit_code == 0


def _refuse_prompt_as_code(words: list[str]) -> None:
    for index, word in enumerate(words):
        in_shell = any(Path(earlier).name in _SHELLS for earlier in words[:index])
        is_script = in_shell and re.fullmatch(r"-[a-z]*c[a-z]*|--", words[index - 1])
        misplaced = _PLACEHOLDER in word and (not index or is_script or not _WHOLE_ARGUMENT.fullmatch(word))
        if misplaced or _OPERATOR.match(word):
            raise ReviewerError(
                "`{prompt}` must be a whole argument of a command without shell syntax, so that it never "
                'runs as code. In a shell line, read the prompt from stdin: `my-agent "$(cat)" | tee log`.'
            )


def _not_found(program: str) -> ReviewerError:
    return ReviewerError(f"{code(program)} was not found. Put it on PATH, or give its full path.")
