"""Python source to `ast.Module`, whichever interpreter runs us."""

import ast
import os
import threading
import warnings

from reviewer.model.unmeasurable import DOES_NOT_PARSE, TOO_DEEP, Unmeasurable

_FILENAME = "<reviewed source>"
_NESTING_LIMITS = ("too many nested", "too many levels of indentation")

# Neither the warning filters nor 3.11's tree builder can be used by two threads at once.
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def parse_native(source: str) -> ast.Module:
    """Parse with the running interpreter alone. Raises only `Unmeasurable`."""
    try:
        with _lock:
            # Unlike `catch_warnings`, this leaves the warnings of other threads alone.
            warnings.filterwarnings("ignore", module=_FILENAME)
            return ast.parse(source, _FILENAME)
    except SyntaxError as error:
        reason = TOO_DEEP if error.msg.startswith(_NESTING_LIMITS) else DOES_NOT_PARSE
        raise Unmeasurable(reason, error.msg, error.lineno or _line_of(source, source.find("\0"))) from None
    except UnicodeEncodeError as error:
        raise Unmeasurable(DOES_NOT_PARSE, error.reason, _line_of(source, error.start)) from None
    except ValueError as error:
        raise Unmeasurable(DOES_NOT_PARSE, str(error), _line_of(source, source.find("\0"))) from None
    except (RecursionError, MemoryError):
        raise Unmeasurable(TOO_DEEP, "nested too deeply for Python's parser") from None


def parse(source: str) -> ast.Module:
    """Parse any syntax up to Python 3.15. Raises only `Unmeasurable`."""
    try:
        return parse_native(source)
    except Unmeasurable as refusal:
        if refusal.reason != DOES_NOT_PARSE:
            raise
        from reviewer.languages.python.newer_syntax.client import parse_in_worker

        return parse_in_worker(source, refusal)


def _line_of(source: str, offset: int) -> int | None:
    return source.count("\n", 0, offset) + 1 if offset >= 0 else None
