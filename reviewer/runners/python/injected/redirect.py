"""Makes every Python process of a test run import the checkout, not the user's working copy.

This file is copied beside the tests as `sitecustomize.py`. It runs under the project's interpreter, from
Python 3.8 up, and imports nothing of reviewer.
"""

from __future__ import annotations

import atexit
import os
import sys
from importlib import machinery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CHECKOUT = os.environ.get("REVIEWER_CHECKOUT", "")
COPIES = [path for path in os.environ.get("REVIEWER_WORKING_COPIES", "").split(os.pathsep) if path]
ROOTS = [path for path in os.environ.get("REVIEWER_IMPORT_ROOTS", "").split(os.pathsep) if path]
INSTALLED = [path for path in os.environ.get("REVIEWER_INSTALLED", "").split(os.pathsep) if path]
_SCRATCH = os.path.dirname(CHECKOUT)
# An environment, the checkout, or the whole temporary folder may lie inside the working copy.
_SPARED = [
    os.path.realpath(path) for path in (sys.prefix, sys.base_prefix, _SCRATCH, os.path.dirname(_SCRATCH))
]
_open = open
_real_folders: dict[str, str] = {}


def _within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def in_checkout(path: str) -> str | None:
    """Where a path of the working copy lies in the checkout. None for any other path."""
    return _moved(os.path.realpath(path))


def _moved(real: str) -> str | None:
    if "site-packages" in real.split(os.sep):
        return None
    for copy in COPIES:
        if _within(real, copy):
            if any(_within(real, spared) and not _within(copy, spared) for spared in _SPARED):
                return None
            return CHECKOUT + real[len(copy) :]
    return None


class _Redirected:
    """An editable install's import hook, with its answers moved to the checkout."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec = self._finder.find_spec(name, path, target)
        moved = in_checkout(spec.origin) if spec and spec.has_location else None
        if moved is None:
            return spec
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, moved) if os.path.exists(moved) else None


def _finder_in_checkout(entry: str) -> Any:
    """A path hook, for folders named after start-up: those of an editable namespace package, above all."""
    moved = in_checkout(entry) if os.path.isdir(entry) else None
    if moved is None:
        raise ImportError
    return machinery.FileFinder(
        moved,
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
    )


def _redirect() -> None:
    sys.path_hooks.insert(0, _finder_in_checkout)
    sys.path[:] = [in_checkout(entry) or entry if os.path.exists(entry) else entry for entry in sys.path]
    # After the standard library, but before an installed copy of the project.
    installed = [index for index, entry in enumerate(sys.path) if entry.endswith("-packages")]
    position = installed[0] if installed else len(sys.path)
    sys.path[position:position] = [root for root in ROOTS if root not in sys.path[:position]]
    for index, finder in enumerate(sys.meta_path):
        module = getattr(finder, "__module__", "")
        if hasattr(finder, "find_spec") and not module.startswith(("_frozen", "_distutils", "_virtualenv")):
            sys.meta_path[index] = _Redirected(finder)


def _real_file(path: str) -> str:
    """Resolve links, once for each folder: a run may load thousands of modules."""
    if os.path.islink(path):
        return os.path.realpath(path)
    folder, name = os.path.split(path)
    if folder not in _real_folders:
        _real_folders[folder] = os.path.realpath(folder)
    return os.path.join(_real_folders[folder], name)


def _note_loaded(path: object) -> None:
    if not isinstance(path, str) or not os.path.isabs(path):
        return
    try:
        real = _real_file(path)
        if any(_within(real, folder) for folder in INSTALLED) or _moved(real):
            with _open(os.path.join(_SCRATCH, "loaded"), "ab") as log:
                log.write(os.fsencode(real) + b"\0")
    except Exception:
        # Tests replace the file system's functions, and their imports must still work.
        pass


def _watch(loader: type, name: str) -> None:
    original = getattr(loader, name)

    def watched(self: Any, *arguments: Any, **named: Any) -> Any:
        _note_loaded(getattr(self, "path", None))
        return original(self, *arguments, **named)

    setattr(loader, name, watched)


def _watch_for_leaks() -> None:
    # Noted while loading, as a process may be killed or leave through os._exit.
    _watch(machinery.SourceFileLoader, "get_code")
    _watch(machinery.ExtensionFileLoader, "create_module")
    at_start = set(sys.modules) - {"__main__"}

    # Other loaders, such as pytest's, show only in what they leave behind.
    @atexit.register
    def note_the_rest() -> None:
        for name, module in list(sys.modules.items()):
            if name not in at_start and type(module) is type(sys):
                seen = type(vars(module).get("__loader__")) is machinery.SourceFileLoader
                if name == "__main__" or not seen:
                    _note_loaded(vars(module).get("__file__"))


def _limit_memory_and_files(size: int) -> None:
    if sys.platform == "win32":
        return
    import resource
    from contextlib import suppress

    for kind in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
        soft, hard = resource.getrlimit(kind)
        if soft == resource.RLIM_INFINITY or soft > size:
            # macOS refuses a limit below the address space that a process starts with.
            with suppress(ValueError):
                resource.setrlimit(kind, (size, hard))


def _run_the_hidden_sitecustomize() -> None:
    here = os.path.dirname(__file__)
    spec = machinery.PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != here])
    # Under a reviewer that reviews itself, the hidden one is another copy of this file.
    if spec and spec.loader and not os.path.exists(f"{os.path.dirname(spec.origin or '')}/reviewer_probe.py"):
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize" and CHECKOUT:
    _redirect()
    _watch_for_leaks()
    if "REVIEWER_MAX_BYTES" in os.environ:
        _limit_memory_and_files(int(os.environ["REVIEWER_MAX_BYTES"]))
    if "REVIEWER_TRACING" in os.environ:
        __import__("reviewer_tracing").start(os.environ["REVIEWER_TRACING"])
    if "REVIEWER_UNITTEST" in os.environ:
        __import__("reviewer_unittest").start(os.environ["REVIEWER_UNITTEST"])
    _run_the_hidden_sitecustomize()
