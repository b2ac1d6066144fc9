"""The child process that runs libcst: pickled requests on stdin, pickled answers on stdout."""

import ast
import faulthandler
import os
import pickle
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from reviewer.units.python.newer_syntax.convert import convert
from reviewer.units.unmeasurable import DOES_NOT_PARSE, TOO_DEEP, Unmeasurable

if sys.platform != "win32":
    import fcntl
    import resource

# Enough for the deepest tree that `ast` itself will build.
_RECURSION_LIMIT = 50_000


def serve() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(_RECURSION_LIMIT)
    if sys.platform != "win32":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must leave no file in the user's project
    _send("ready")
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        source, refusal, seconds = pickle.load(sys.stdin.buffer)
        with _ended_if_late_or_orphaned(seconds):
            answer = _answer(source, refusal)
        _send(answer)


def _answer(source: str, refusal: Unmeasurable | None) -> list[ast.AST] | Unmeasurable:
    try:
        # Children before their parents, so that pickling a deep tree never recurses deeply.
        return list(ast.walk(convert(source, refusal)))[::-1]
    except Unmeasurable as error:
        return error
    except (RecursionError, MemoryError):
        return Unmeasurable(TOO_DEEP, "nested too deeply for libcst")
    except BaseException as error:  # a panic in libcst's Rust is no Exception
        return refusal or Unmeasurable(DOES_NOT_PARSE, f"libcst failed: {error!r}")


def _send(answer: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(answer))
    sys.stdout.buffer.flush()


@contextmanager
def _ended_if_late_or_orphaned(seconds: float) -> Iterator[None]:
    """libcst holds the GIL while it works, so neither way out may need to run Python code."""
    faulthandler.dump_traceback_later(seconds, exit=True)
    _die_when_nobody_reads(True)
    yield
    _die_when_nobody_reads(False)
    faulthandler.cancel_dump_traceback_later()


def _die_when_nobody_reads(enabled: bool) -> None:
    # Linux sends the fatal SIGIO when the pipe's other end closes. Elsewhere the time limit has to do.
    if sys.platform == "linux":
        fcntl.fcntl(sys.stdout, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(sys.stdout, fcntl.F_SETFL, os.O_ASYNC if enabled else 0)
