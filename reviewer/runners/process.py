"""Running someone else's program so that all of it ends when we say."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from reviewer.runners import watchdog, windows

_TAIL_BYTES = 8000
MAX_OUTPUT_BYTES = 256 * 1024 * 1024
# We write the group's number and no newline, and hold the pipe open for as long as we live.
# A shell does the waiting, since it starts in a small part of the time that Python takes.
_WAIT_THEN_RUN = 'read -r group; exec "$@" "$group"'


class Ended(NamedTuple):
    # None when we stopped it, and `stopped` says why.
    exit_code: int | None
    stopped: str | None
    seconds: float
    output_tail: str


def shell(line: str) -> list[str]:
    """Return the command that runs shell lines as a workflow's `run:` does, stopping at the first error."""
    # Git may start a hook with a PATH that has no shell.
    search_path = os.pathsep.join([os.environ.get("PATH", ""), os.defpath])
    bash = "bash" if sys.platform == "win32" else shutil.which("bash", path=search_path)
    if bash:
        return [bash, "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", line]
    return [shutil.which("sh", path=search_path) or "sh", "-e", "-c", line]


def run_limited(
    command: Sequence[str | Path],
    folder: Path,
    environ: Mapping[str, str],
    seconds: float,
    log: Path,
    spent: float = 0,
) -> Ended:
    """Run a command in a process group of its own. `spent` of its seconds are gone."""
    if sys.platform == "win32":
        command = windows.startable(command)
    started = time.monotonic() - spent
    mark = os.urandom(16).hex()
    # A file, since a detached child would hold a pipe open for ever.
    with log.open("w+b") as output, _watchdog(mark) as watch_group:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**environ, watchdog.MARK: mark},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        stopped = None
        try:
            watch_group(process.pid)
            while not stopped and not _ends_within(process, 0.2):
                if time.monotonic() - started >= seconds:
                    stopped = f"time ran out after {seconds:,g} s"
                elif os.fstat(output.fileno()).st_size > MAX_OUTPUT_BYTES:
                    stopped = f"the run printed more than {MAX_OUTPUT_BYTES // 2**20} MiB"
        finally:
            is_cut_short = process.returncode is None
            _end_group(process)
            if is_cut_short:
                watchdog.kill_detached(mark)
        output.seek(max(0, output.seek(0, os.SEEK_END) - _TAIL_BYTES))
        tail = output.read(_TAIL_BYTES).decode(errors="replace")
    return Ended(None if stopped else process.returncode, stopped, time.monotonic() - started, tail)


@contextmanager
def _watchdog(mark: str) -> Iterator[Callable[[int], object]]:
    """Start a process that ends the run if we die. Yield the function that tells it the process group."""
    if sys.platform == "win32":
        yield lambda group: None
        return
    with subprocess.Popen(
        ["/bin/sh", "-c", _WAIT_THEN_RUN, "sh", sys.executable, "-I", "-S", watchdog.__file__, mark],
        bufsize=0,
        # It must outlive a run around us that is being ended.
        env={name: value for name, value in os.environ.items() if name != watchdog.MARK},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        pipe = process.stdin
        assert pipe
        try:
            yield lambda group: pipe.write(b"%d" % group)
        finally:
            process.kill()


def _ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def _end_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        return
    try:
        if process.poll() is None:
            # An interrupt first lets fixtures tear down what they started.
            watchdog.signal_group(process.pid, signal.SIGINT)
            _ends_within(process, watchdog.GRACE_SECONDS)
    finally:
        watchdog.signal_group(process.pid, signal.SIGKILL)
        process.wait()
