"""The command lines of well-known agents. Each switches off the agent's permission prompts."""

import os
import shutil
import tempfile
from pathlib import Path

from reviewer.bench.sandbox import Sandbox
from reviewer.bench.solvers.agent import Agent
from reviewer.bench.task import Task
from reviewer.errors import ReviewerError
from reviewer.measurement.names import path_role
from reviewer.prose import code, listing, shorten
from reviewer.runners.environment import for_tests
from reviewer.runners.process import run_limited
from reviewer.runners.scratch import scratch_folder

# The program's arguments, and the flag before the prompt.
PRESETS = {
    "aider": (
        "--yes-always --no-auto-commits --no-check-update --no-analytics --no-git "
        # Else --yes-always also agrees to open web pages, and to fetch those that a task names.
        "--no-show-model-warnings --no-show-release-notes --no-detect-urls",
        "--message",
    ),
    "claude": ("--dangerously-skip-permissions", "-p"),
    "codex": ("exec --yolo --skip-git-repo-check", ""),
    "copilot": ("--allow-all-tools --add-dir .", "-p"),
    "cursor-agent": ("--yolo", "-p"),
    "gemini": ("--skip-trust -y", "-p"),
    "goose": ("run --with-builtin developer", "--text"),
    "opencode": ("run --auto", ""),
    "qwen": ("-y", "-p"),
}
_ASK_IF_UNCONFINED_ROOT = '[ "$(id -u)" = 0 ] && [ "$IS_SANDBOX" != 1 ] && [ -z "$CLAUDE_CODE_BUBBLEWRAP" ]'


def preset_agent(choice: str, seconds: float, sandbox: Sandbox | None) -> Agent:
    """`choice` is a preset's name, or `PRESET:MODEL`."""
    name, _, model = choice.partition(":")
    if name not in PRESETS:
        raise ReviewerError(
            f"No preset {code(name)}. Use --agent-command, or one of {listing(list(PRESETS), 20)}."
        )
    if not (found := shutil.which(name)):
        raise ReviewerError(f"{code(name)} was not found. Install it, and put it on PATH.")
    program = str(Path(found).absolute())
    arguments, prompt_flag = PRESETS[name]
    if name == "claude":
        _refuse_root(sandbox)

    def command_line(task: Task, folder: Path, prompt: str) -> list[str]:
        words = [program, *arguments.split(), *(["--model", model] if model else [])]
        if name == "aider":
            # It sees only the files that it is given.
            tests = [
                file.name for file in folder.iterdir() if file.is_file() and path_role(file.name) == "test"
            ]
            words += [f"--read={name}" for name in sorted(tests)]
            words += [f"--file={file}" for file in task.solution_files]
        return [*words, *prompt_flag.split(), prompt]

    tokens = ("GH_TOKEN", "GITHUB_TOKEN") if name == "copilot" else ()
    return Agent(choice, command_line, seconds, sandbox, version=_version(program), tokens=tokens)


def _refuse_root(sandbox: Sandbox | None) -> None:
    """Claude Code would exit at once, and every task would count as one that it failed."""
    command = ["sh", "-c", _ASK_IF_UNCONFINED_ROOT]
    with scratch_folder() as scratch:
        # The user and the variables that count are those inside the sandbox.
        if sandbox:
            command = sandbox.around(command, scratch, scratch)
        ended = run_limited(command, scratch, for_tests(os.environ), 60, scratch / "log")
    if ended.exit_code == 0:
        raise ReviewerError(
            "Claude Code refuses to skip its permission prompts as root. Run it as another user or, "
            "in a container that you will throw away, set IS_SANDBOX=1."
        )


def _version(program: str) -> str:
    with tempfile.TemporaryDirectory(prefix="reviewer-agent-") as scratch:
        ended = run_limited(
            [program, "--version"], Path(scratch), for_tests(os.environ), 60, Path(scratch, "log")
        )
    lines = ended.output_tail.strip().splitlines() or [""]
    if ended.exit_code != 0:
        cause = code(ended.stopped or lines[-1])
        raise ReviewerError(f"{code(program + ' --version')} failed: {cause}. Mend its installation.")
    return shorten(next((line for line in lines if any(map(str.isdigit, line))), lines[0]), 100)
