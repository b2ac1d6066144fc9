"""Finding the Python that the project's tests run under."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from reviewer.errors import ReviewerError
from reviewer.git.change import Change
from reviewer.prose import code
from reviewer.runners.python.unittest_suites import needs_only_unittest
from reviewer.runners.workspace import working_copies

_QUESTION = """
import sys
sys.path[:] = [entry for entry in sys.path if entry]
import importlib.util, json
sites = [entry for entry in sys.path if entry.endswith("-packages")]
print(json.dumps([sys.executable, sys.version_info[:2], bool(importlib.util.find_spec("pytest")), sites]))
"""
# The time stamp tells apart two builds that have one version.
_LIST_PACKAGES = """
import sys
sys.path[:] = [entry for entry in sys.path if entry]
import os
print(ascii([sys.executable, sys.version, sys.path]))
for folder in filter(os.path.isdir, sys.path):
    for name in sorted(os.listdir(folder)):
        if name.endswith((".dist-info", ".egg-info", ".egg-link", ".egg", ".pth")):
            print(ascii(name), os.lstat(os.path.join(folder, name)).st_mtime_ns)
"""


class Interpreter(NamedTuple):
    path: Path
    found_by: str
    version: tuple[int, int]
    has_pytest: bool
    sites: tuple[Path, ...] = ()
    # It has pytest only because a run lends it ours.
    borrows_pytest: bool = False


def interpreter_for(
    change: Change, project: str, asked: str | None, environ: Mapping[str, str]
) -> Interpreter | None:
    """Find the Python of the project in the folder `project`."""
    copies = working_copies(change.repository)
    own = [copy / project for copy in copies if (copy / project).is_dir()]
    found = find_interpreter(asked, list(dict.fromkeys([*own, *copies])), environ)
    # On older versions, our pytest needs packages that we do not have.
    if found is None or found.has_pytest or found.version < (3, 11):
        return found
    if needs_only_unittest(change.repository, change.head_commit, project):
        return found._replace(has_pytest=True, borrows_pytest=True)
    return found


def describe_packages(interpreter: Interpreter | None, environ: Mapping[str, str]) -> str:
    """Describe an interpreter and what is installed for it. Any install changes the answer."""
    if interpreter is None:
        return ""
    command = [str(interpreter.path), "-B", "-c", _LIST_PACKAGES]
    return subprocess.check_output(
        command, env=environ, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True
    )


def find_interpreter(
    asked: str | None, folders: list[Path], environ: Mapping[str, str]
) -> Interpreter | None:
    """Return the first Python that runs. `folders` may hold an environment, the likeliest first."""
    cwd = folders[0] if folders else None
    if asked:
        path = (
            _python_in(Path(asked)) if Path(asked).is_dir() else shutil.which(asked, path=environ.get("PATH"))
        )
        found = _describe(Path(path), "--python", cwd, environ) if path else None
        if found is None:
            raise ReviewerError(
                f"{code(asked)} is not a Python interpreter that runs. "
                "Give --python the path of one, such as .venv/bin/python."
            )
        return found
    for candidate, found_by in _candidates(folders, environ):
        found = _describe(Path(candidate), found_by, cwd, environ) if candidate else None
        if found:
            return found
    return None


def _candidates(folders: list[Path], environ: Mapping[str, str]) -> Iterator[tuple[Path | str | None, str]]:
    if environ.get("VIRTUAL_ENV"):
        yield _python_in(Path(environ["VIRTUAL_ENV"])), "VIRTUAL_ENV"
    for folder in folders:
        for name in (".venv", "venv"):
            yield _python_in(folder / name), name
    if environ.get("CONDA_PREFIX"):
        yield _python_in(Path(environ["CONDA_PREFIX"])), "conda"
    for name in ("python", "python3"):
        yield shutil.which(name, path=environ.get("PATH")), "PATH"


def _python_in(prefix: Path) -> Path | None:
    paths = (prefix / name for name in ("bin/python", "Scripts/python.exe", "python.exe"))
    return next((path for path in paths if path.is_file()), None)


def _describe(path: Path, found_by: str, cwd: Path | None, environ: Mapping[str, str]) -> Interpreter | None:
    # Asked from the working copy, where a version manager's shim picks the project's version.
    try:
        answer = subprocess.run(
            [path.absolute(), "-B", "-c", _QUESTION],
            cwd=cwd,
            env=environ,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
        )
        executable, version, has_pytest, sites = json.loads(answer.stdout.splitlines()[-1])
    except (OSError, subprocess.TimeoutExpired, ValueError, TypeError, IndexError):
        return None
    folders = tuple(Path(site).resolve() for site in sites)
    return Interpreter(Path(os.path.normpath(executable)), found_by, tuple(version), has_pytest, folders)
