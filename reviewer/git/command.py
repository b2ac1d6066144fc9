"""Running the git command."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from reviewer.errors import ReviewerError
from reviewer.prose import visible

# `git rev-parse --local-env-vars`. A hook inherits these, and they point any git at the user's repository.
_LOCAL_VARIABLES = {
    *("GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"),
    *("GIT_OBJECT_DIRECTORY", "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_GRAFT_FILE"),
    *("GIT_INDEX_FILE", "GIT_NO_REPLACE_OBJECTS", "GIT_REPLACE_REF_BASE", "GIT_PREFIX"),
    *("GIT_INTERNAL_SUPER_PREFIX", "GIT_SHALLOW_FILE", "GIT_COMMON_DIR"),
}
# Settings given through the environment, such as safe.directory and credentials, still serve our own git.
_SETTINGS_VARIABLES = {"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"}


class GitFailed(ReviewerError):
    def __init__(self, command: str, stderr: str, status: int | None = None) -> None:
        self.stderr = stderr
        self.status = status
        super().__init__(command, stderr, status)

    @property
    def cause(self) -> str:
        lines = self.stderr.strip().splitlines() or ["no message"]
        return visible(next((line for line in lines if line.startswith(("fatal", "error"))), lines[-1]))

    def __str__(self) -> str:
        return f"`git {self.args[0]}` failed: {self.cause}. Mend that, then try again."


def without_repository(environ: Mapping[str, str]) -> dict[str, str]:
    """An environment in which git finds its repository from the current folder alone."""
    return {name: value for name, value in environ.items() if name not in _LOCAL_VARIABLES}


def run_git(
    folder: Path,
    *arguments: str,
    stdin: str = "",
    environ: Mapping[str, str] = {},
    timeout: float | None = None,
) -> str:
    settings = {name: os.environ[name] for name in _SETTINGS_VARIABLES if name in os.environ}
    quiet = {"LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}
    command = next((word for word in arguments if not word.startswith("-") and "=" not in word), arguments[0])
    try:
        done = subprocess.run(
            ["git", "-C", folder, "--no-replace-objects", *arguments],
            input=os.fsencode(stdin),
            capture_output=True,
            env={**without_repository(os.environ), **settings, **quiet, **environ},
            timeout=timeout,
        )
    except FileNotFoundError:
        raise ReviewerError("git was not found. Install it, and put it on PATH.") from None
    except subprocess.TimeoutExpired:
        raise GitFailed(command, f"no answer in {timeout:.0f} s") from None
    if done.returncode:
        raise GitFailed(command, done.stderr.decode(errors="replace"), done.returncode)
    return os.fsdecode(done.stdout)
