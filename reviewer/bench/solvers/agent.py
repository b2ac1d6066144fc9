"""A program that works on a throwaway copy of the task."""

import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from reviewer.bench.attempts import Status
from reviewer.bench.sandbox import Sandbox
from reviewer.bench.solvers.solver import Settings, Work
from reviewer.bench.task import Task
from reviewer.prose import code, listing
from reviewer.runners.environment import for_tests
from reviewer.runners.process import run_limited

# From the task, its folder and its prompt to a program and its arguments.
CommandLine = Callable[[Task, Path, str], Sequence[str]]
_KEPT_OUTPUT_BYTES = 2**20


class Agent:
    def __init__(
        self,
        entry: str,
        command_line: CommandLine,
        seconds: float,
        sandbox: Sandbox | None,
        *,
        prompt_on_stdin: bool = False,
        version: str | None = None,
        tokens: Sequence[str] = (),
    ) -> None:
        self.entry, self.version = entry, version
        self.settings: Settings = {"timeout": seconds}
        self._command_line, self._seconds, self._prompt_on_stdin = command_line, seconds, prompt_on_stdin
        self._sandbox = sandbox
        self._environ = for_tests(os.environ) | {
            name: os.environ[name] for name in tokens if name in os.environ
        }

    def warm_up(self) -> None:
        """An agent starts afresh for each task."""

    def solve(self, task: Task, folder: Path) -> Work:
        # Our words come first, so that no task's prompt is read as a flag.
        prompt = (
            f"Solve this task by editing {listing(task.solution_files, 20)} in the current folder. "
            f"Leave the tests as they are.\n\n{task.prompt.strip()}\n"
        )
        command = self._command_line(task, folder, prompt)
        if self._sandbox:
            command = self._sandbox.around(command, folder, folder)
        with tempfile.TemporaryDirectory(prefix="reviewer-agent-") as scratch:
            log, prompt_file = Path(scratch, "log"), Path(scratch, "prompt")
            if self._prompt_on_stdin:
                prompt_file.write_bytes(prompt.encode())
                command = ["sh", "-c", 'exec "$@" <"$0"', str(prompt_file), *command]
            try:
                ended = run_limited(command, folder, self._environ | {"PWD": str(folder)}, self._seconds, log)
            except (OSError, ValueError) as error:
                return Work(status="error", reason=f"The agent did not start: {code(str(error))}.")
            work = Work(_end_of(log) if log.is_file() else ended.output_tail, seconds=ended.seconds)
        if ended.stopped:
            status: Status = "timeout" if ended.seconds >= self._seconds else "error"
            return Work(work.transcript, status, f"The agent was stopped: {ended.stopped}.", ended.seconds)
        if ended.exit_code:
            last_line = ended.output_tail.strip().rpartition("\n")[2]
            words = f": {code(last_line)}" if last_line else ""
            return work._replace(reason=f"The agent exited with {ended.exit_code}{words}.")
        return work


def _end_of(log: Path) -> str:
    with log.open("rb") as file:
        skipped = file.seek(max(0, log.stat().st_size - _KEPT_OUTPUT_BYTES))
        notice = f"[{skipped:,} earlier bytes left out]\n" if skipped else ""
        return notice + file.read(_KEPT_OUTPUT_BYTES).decode(errors="replace")
