"""A program that runs while we do something else."""

import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile

from reviewer.errors import ReviewerError
from reviewer.limits import MAX_TYPE_CHECK_SECONDS
from reviewer.prose import code
from reviewer.runners import windows


class Background:
    """It starts at once, and is ended with `stack` at the latest. `deadline` is by `time.monotonic`."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        environ: Mapping[str, str],
        deadline: float,
        stack: ExitStack,
    ) -> None:
        self._name = Path(command[0]).stem
        self._end = min(deadline, time.monotonic() + MAX_TYPE_CHECK_SECONDS)
        # A pipe would fill up, and stall the program until we read it.
        self._output = stack.enter_context(TemporaryFile())  # noqa: SIM115
        try:
            if sys.platform == "win32":
                command = windows.startable(command)
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env=environ,
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=subprocess.STDOUT,
            )
        except OSError as error:
            raise ReviewerError(f"{self._name} did not start: {code(str(error))}") from error
        stack.callback(self._stop)

    def wait(self) -> tuple[int, str]:
        """Return the exit code and the output, or raise ReviewerError once the time is up."""
        try:
            exit_code = self._process.wait(max(0, self._end - time.monotonic()))
        except subprocess.TimeoutExpired:
            self._stop()
            raise ReviewerError(f"{self._name} did not finish in time") from None
        self._output.seek(0)
        return exit_code, self._output.read().decode(errors="replace")

    def _stop(self) -> None:
        self._process.kill()
        self._process.wait()
