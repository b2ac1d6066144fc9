"""Tells whether what a statement computes may outlive its test, in a cache, a module or a global.

A later test can then notice a fault in the statement without running it.
This file is copied beside the tests as `reviewer_memory.py`. It runs under the project's interpreter, from
Python 3.8 up, and imports nothing of reviewer.
"""

from __future__ import annotations

import re
from opcode import opmap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

_CACHE = re.compile(r"cache|memo(?!ry)|lazy|once|singleton|(?<!is)instance", re.IGNORECASE)
_STORING_METHODS = {"add", "append", "extend", "insert", "setdefault", "update"}
# Taken now, since a test may replace it.
_open = open


class Memory:
    def __init__(self, checkout: str) -> None:
        self._checkout = checkout
        self._known: dict[tuple[str, int, str], bool] = {}
        self._lines: dict[str, list[bytes]] = {}

    def may_keep_result(self, frame: FrameType | None) -> bool:
        """Look at a function and at all of the project's that led to it."""
        while frame is not None:
            code = frame.f_code
            if code.co_filename.startswith(self._checkout):
                key = (code.co_filename, code.co_firstlineno, code.co_name)
                if key not in self._known:
                    self._known[key] = self._keeps_state(frame)
                if self._known[key]:
                    return True
            frame = frame.f_back
        return False

    def _keeps_state(self, frame: FrameType) -> bool:
        code = frame.f_code
        if code.co_name == "<module>":
            return frame.f_globals.get("__name__") != "__main__"
        operations = code.co_code[::2]
        if opmap["STORE_GLOBAL"] in operations or _CACHE.search(self._decorators_of(code)):
            return True
        stores_items = opmap["STORE_SUBSCR"] in operations or not _STORING_METHODS.isdisjoint(code.co_names)
        if not stores_items and opmap["STORE_ATTR"] not in operations:
            return False
        if any(_CACHE.search(name) for name in (*code.co_names, *code.co_freevars)):
            return True
        used_globals = [frame.f_globals.get(name) for name in code.co_names if not name.startswith("__")]
        return stores_items and any(issubclass(type(value), (dict, list, set)) for value in used_globals)

    def _decorators_of(self, code: CodeType) -> str:
        """Read them from the source, since a cache that is written in C has no frame."""
        if code.co_filename not in self._lines:
            try:
                with _open(code.co_filename, "rb") as file:
                    self._lines[code.co_filename] = file.read().splitlines()
            except OSError:
                self._lines[code.co_filename] = []
        decorators = b""
        for line in self._lines[code.co_filename][code.co_firstlineno - 1 :]:
            if line.lstrip().startswith((b"def ", b"async ", b"class ")) or code.co_name.startswith("<"):
                break
            decorators += line
        return decorators.decode(errors="replace")
