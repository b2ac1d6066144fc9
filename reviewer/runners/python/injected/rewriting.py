"""Changes the syntax tree of some files as Python loads them. The files themselves stay as they are.

This file is copied beside the tests as `reviewer_rewriting.py`. It runs under the project's interpreter, from
Python 3.8 up, and imports nothing of reviewer.
"""

from __future__ import annotations

import _ast
import os
import runpy
import sys
from collections.abc import Callable, Iterable
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Rewriter:
    def __init__(
        self,
        paths: Iterable[str],
        rewrite: Callable[[str, Any], None],
        on_missed: Callable[[str], None],
    ) -> None:
        """`rewrite` changes a file's tree in place. `on_missed` hears of a file that runs without it."""
        self._paths = set(paths)
        self._file_names = tuple(os.path.basename(path) for path in self._paths)
        self._rewrite = rewrite
        self._on_missed = on_missed
        self._compiled: list[Any] = []
        # Taken now, since a test may replace it.
        self._real_path = os.path.realpath

    def install(self) -> None:
        get_code = SourceFileLoader.get_code

        def get_rewritten_code(loader: Any, name: str) -> Any:
            # A loader with a compiler of its own, such as a type checker's, must keep it.
            is_plain = type(loader).source_to_code is SourceFileLoader.source_to_code
            if is_plain and self._known_as(loader.path):
                # No `.pyc` is read or written, since other processes would load it too.
                return self.compile(loader.get_data(loader.path), loader.path, "exec")
            return get_code(loader, name)

        SourceFileLoader.get_code = get_rewritten_code  # type: ignore[method-assign,assignment]
        runpy.compile = self.compile  # type: ignore[attr-defined]

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event == "exec":
                self._install_in_pytest()
                self._check_origin(arguments[0])
            elif event == "cpython.run_file" and self._known_as(arguments[0]):
                self._run_script(arguments[0])

        sys.addaudithook(audit)

    def _install_in_pytest(self) -> None:
        """pytest compiles plugins itself, and keeps `.pyc` files of its own."""
        assertions: Any = sys.modules.get("_pytest.assertion.rewrite")
        write_pyc = getattr(assertions, "_write_pyc", None)
        if write_pyc is None or hasattr(assertions, "compile"):
            return

        def write_unless_ours(state: Any, code: Any, *rest: Any) -> Any:
            return self._is_ours(code) or write_pyc(state, code, *rest)

        assertions.compile = self.compile
        assertions._write_pyc = write_unless_ours

    def compile(self, source: Any, filename: str, mode: str, dont_inherit: bool = True) -> Any:
        path = self._known_as(filename)
        if path is None:
            return compile(source, filename, mode, dont_inherit=True)
        try:
            tree: Any = compile(source, filename, mode, _ast.PyCF_ONLY_AST, dont_inherit=True)
            self._rewrite(path, tree)
            code = compile(tree, filename, mode, dont_inherit=True)
        except RecursionError:
            # Python compiles deeper nesting from text than from a tree.
            return compile(source, filename, mode, dont_inherit=True)
        self._compiled.append(code)
        return code

    def _known_as(self, filename: object) -> str | None:
        if not isinstance(filename, str) or not filename.endswith(self._file_names):
            return None
        path = self._real_path(filename)
        return path if path in self._paths else None

    def _is_ours(self, code: object) -> bool:
        return any(code is ours for ours in self._compiled)

    def _check_origin(self, code: object) -> None:
        path = self._known_as(getattr(code, "co_filename", None))
        if path and not self._is_ours(code):
            self._on_missed(path)

    def _run_script(self, path: str) -> None:
        """Run `python FILE` in the interpreter's place, since that compiles a script without any loader."""
        loader = SourceFileLoader("__main__", path)
        namespace = vars(sys.modules["__main__"])
        namespace.update(__file__=path, __cached__=None, __loader__=loader)
        exec(loader.get_code("__main__") or "", namespace)
        sys.exit()
