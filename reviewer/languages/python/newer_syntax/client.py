"""Runs libcst in one reusable child process, since it can segfault or take for ever."""

import ast
import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from reviewer.model.unmeasurable import DOES_NOT_PARSE, TOO_DEEP, Unmeasurable

SECONDS_PER_FILE = 20.0

_OUR_ROOT = str(Path(__file__).parents[4])
_BOOTSTRAP = """
import sys
root, *inherited = sys.argv[1:]
sys.path = ([] if root in sys.path else [root]) + sys.path + inherited
from reviewer.languages.python.newer_syntax.worker import serve
serve()
"""
_BROKEN_PIPE = (OSError, EOFError, pickle.UnpicklingError)


class _Worker:
    def __init__(self) -> None:
        # -I keeps the reviewed project's own `ast.py` or `libcst` out. The rest of our path
        # follows, in case libcst was installed with --user or --target.
        inherited = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd()]
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-c", _BOOTSTRAP, _OUR_ROOT, *inherited],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.answers = cast(IO[bytes], self.process.stdout)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.answers.close()
        with suppress(OSError):  # half a request may be left in the buffer
            self.requests.close()


_worker: _Worker | None = None
_lock = threading.Lock()


def parse_in_worker(source: str, refusal: Unmeasurable | None = None) -> ast.Module:
    """Parse with libcst. `refusal` is what `ast` said, often the better message if the code is invalid."""
    with _lock:
        try:
            answer = _ask(source, refusal)
        except BaseException:  # after Ctrl-C too, or the next file would get this one's tree
            stop_worker()
            raise
    if isinstance(answer, Unmeasurable):
        raise answer
    return cast(ast.Module, answer[-1])


def stop_worker() -> None:
    global _worker
    worker, _worker = _worker, None
    if worker:
        worker.stop()


def _ask(source: str, refusal: Unmeasurable | None) -> list[ast.AST] | Unmeasurable:
    try:
        worker = _ready_worker()
    except _BROKEN_PIPE:
        detail = "libcst, which reads syntax newer than this Python, could not be started"
        raise Unmeasurable(DOES_NOT_PARSE, detail, refusal.line if refusal else None) from None
    try:
        pickle.dump((source, refusal, SECONDS_PER_FILE), worker.requests)
        worker.requests.flush()
        return cast(list[ast.AST] | Unmeasurable, pickle.load(worker.answers))
    except _BROKEN_PIPE:
        raise Unmeasurable(TOO_DEEP, f"libcst crashed or took over {SECONDS_PER_FILE:g} s") from None


def _ready_worker() -> _Worker:
    global _worker
    if _worker is None or _worker.process.poll() is not None:
        stop_worker()
        _worker = _Worker()
        pickle.load(_worker.answers)
    return _worker


def _leave_worker_to_parent() -> None:
    if _worker:
        _worker.process.returncode = 0  # not ours to kill or to wait for
    stop_worker()
    _lock.release()


atexit.register(stop_worker)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_leave_worker_to_parent
    )
