"""Tells whether what a statement computes may outlive its test, in a cache, a module or a global.

A later test can then notice a fault in the statement without running it.
This file is copied beside the tests as `reviewer_memory.py`. It runs under the project's interpreter, from
Python 3.8 up, and imports nothing of reviewer.
"""

from __future__ import annotations

import ast
import re
from opcode import opmap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

_CACHE = re.compile(r"cache|memo(?!ry)|lazy|once|singleton|(?<!is)instance", re.IGNORECASE)
_STORING_METHODS = {"add", "append", "extend", "insert", "setdefault", "update"}
_READING_METHODS = {"get", "items", "keys", "values"}
_PLAIN_TYPES = (str, bytes, int, float, bool, type(None))
# Taken now, since a test may replace it.
_open = open


class Memory:
    def __init__(self, checkout: str) -> None:
        self._checkout = checkout
        self._known: dict[tuple[str, int, str], bool] = {}
        self._lines: dict[str, list[bytes]] = {}
        self._only_read: dict[str, set[str]] = {}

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
        names = [name for name in code.co_names if not name.startswith("__")]
        return stores_items and any(self._may_be_filled(name, frame) for name in names)

    def _may_be_filled(self, name: str, frame: FrameType) -> bool:
        """Whether a global is a container, and more than a table of constants."""
        value = frame.f_globals.get(name)
        if not issubclass(type(value), (dict, list, set)):
            return False
        if not _holds_plain_values(value):
            return True
        path = frame.f_code.co_filename
        if path not in self._only_read:
            self._only_read[path] = _names_only_read(b"\n".join(self._lines_of(path)))
        return name not in self._only_read[path]

    def _lines_of(self, path: str) -> list[bytes]:
        if path not in self._lines:
            try:
                with _open(path, "rb") as file:
                    self._lines[path] = file.read().splitlines()
            except OSError:
                self._lines[path] = []
        return self._lines[path]

    def _decorators_of(self, code: CodeType) -> str:
        """Read them from the source, since a cache that is written in C has no frame."""
        decorators = b""
        for line in self._lines_of(code.co_filename)[code.co_firstlineno - 1 :]:
            if line.lstrip().startswith((b"def ", b"async ", b"class ")) or code.co_name.startswith("<"):
                break
            decorators += line
        return decorators.decode(errors="replace")


def _holds_plain_values(container: Any) -> bool:
    """An empty one is there to be filled, and a list inside one can be filled through a mere look-up."""
    if type(container) not in (dict, list, set):
        return False
    values = list(container.values() if type(container) is dict else container)
    return bool(values) and all(type(value) in _PLAIN_TYPES for value in values)


def _names_only_read(source: bytes) -> set[str]:
    """Return the names that a file's functions look things up in, and never change or pass on."""
    try:
        tree = ast.parse(source)
    except Exception:
        # Even a warning may be an error here, and the test must not feel it.
        return set()
    read = set()
    used_otherwise = set()
    pending: list[tuple[ast.AST, bool]] = [(tree, False)]
    for parent, in_function in pending:
        in_function = in_function or isinstance(parent, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
        for child in ast.iter_child_nodes(parent):
            if not isinstance(child, ast.Name):
                pending.append((child, in_function))
            elif _only_reads(parent):
                read.add(child.id)
            elif in_function:
                used_otherwise.add(child.id)
    return read - used_otherwise


def _only_reads(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript):
        return isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Attribute):
        return node.attr in _READING_METHODS
    return isinstance(node, ast.Compare)
