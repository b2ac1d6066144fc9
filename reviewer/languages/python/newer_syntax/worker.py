"""The child process that runs libcst: pickled requests on stdin, pickled answers on stdout."""

import ast
import faulthandler
import pickle
import signal
import sys
import warnings

import libcst as cst

from reviewer.languages.python.newer_syntax.convert import convert
from reviewer.model.unmeasurable import DOES_NOT_PARSE, TOO_DEEP, Unmeasurable

if sys.platform != "win32":
    import resource

# Enough for the deepest tree that `ast` itself will build.
_RECURSION_LIMIT = 50_000


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    warnings.simplefilter("ignore")
    # libcst's checks of each new node refuse valid code, such as adjacent t-strings. `ast` judges instead.
    cst.CSTNode.__post_init__ = lambda self: None  # type: ignore[method-assign]
    # Intel Macs get an older libcst, which never makes these nodes of Python 3.15.
    for name in ("LazyImport", "LazyImportFrom", "StarredDictComp"):
        vars(cst).setdefault(name, type(name, (), {}))
    sys.setrecursionlimit(_RECURSION_LIMIT)
    if sys.platform != "win32":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must leave no file in the user's project
    _send("ready")
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        source, refusal, seconds = pickle.load(sys.stdin.buffer)
        # libcst holds the GIL while it works. This timer needs no GIL, and no living parent.
        faulthandler.dump_traceback_later(seconds, exit=True)
        answer = _answer(source, refusal)
        faulthandler.cancel_dump_traceback_later()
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
