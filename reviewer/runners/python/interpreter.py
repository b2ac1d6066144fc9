"""Finding the Python that the project's tests run under."""

import json
import os
import shutil
import subprocess
from collections.abc import Collection, Iterable, Iterator, Mapping
from importlib.metadata import distributions
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from packaging.utils import canonicalize_name

from reviewer.errors import ReviewerError
from reviewer.git.change import Change
from reviewer.languages.python.requirements import declared_in, is_manifest
from reviewer.prose import code
from reviewer.runners.python.environments import managed_environments
from reviewer.runners.python.monorepo import folders_above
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


def interpreter_for(
    change: Change, project: str, asked: str | None, environ: Mapping[str, str]
) -> Interpreter | None:
    """Find the Python of the project in the folder `project`."""
    copies = working_copies(change.repository)
    folders = []
    manifests = []
    for folder in (project, *folders_above(project)):
        folders += [copy / folder for copy in copies if (copy / folder).is_dir()]
        entries = change.head.entries("" if folder == "." else folder)
        manifests += [path for path, _ in entries if is_manifest(path)]
    wanted = () if asked else declared_in(change.head, manifests).distributions
    return find_interpreter(asked, folders, environ, wanted)


def describe_packages(interpreter: Interpreter | None, environ: Mapping[str, str]) -> str:
    """Describe an interpreter and what is installed for it. Any install changes the answer."""
    if interpreter is None:
        return ""
    command = [str(interpreter.path), "-B", "-c", _LIST_PACKAGES]
    return subprocess.check_output(
        command, env=environ, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True
    )


def installed_versions(interpreter: Interpreter) -> dict[str, str]:
    """Return the version of each installed distribution, by its canonical name."""
    versions: dict[str, str] = {}
    for distribution in distributions(path=[str(site) for site in interpreter.sites]):
        # An interrupted install leaves a folder with no metadata.
        if distribution.read_text("METADATA") or distribution.read_text("PKG-INFO"):
            metadata = distribution.metadata
            versions.setdefault(canonicalize_name(metadata["Name"] or ""), metadata["Version"])
    return versions


def find_interpreter(
    asked: str | None, folders: list[Path], environ: Mapping[str, str], wanted: Collection[str] = ()
) -> Interpreter | None:
    """Find a Python that has the `wanted` packages. `folders` may hold environments, the likeliest first."""
    cwd = folders[0] if folders else None
    if asked:
        return _asked_for(asked, cwd, environ)

    def working(candidates: Iterable[tuple[Path | str | None, str]]) -> Iterator[Interpreter]:
        for path, found_by in candidates:
            interpreter = _describe(Path(path), found_by, cwd, environ) if path else None
            if interpreter:
                yield interpreter

    usual = list(working(_usual_places(folders, environ)))
    found = list(usual)
    for folder in folders:
        found += working((_python_in(path), tool) for path, tool in managed_environments(folder, environ))
    if not usual:
        on_path = [(shutil.which(name, path=environ.get("PATH")), "PATH") for name in ("python", "python3")]
        found += islice(working(on_path), 1)
    return _best_equipped(found, wanted) if found else None


def _asked_for(asked: str, cwd: Path | None, environ: Mapping[str, str]) -> Interpreter:
    path = _python_in(Path(asked)) if Path(asked).is_dir() else shutil.which(asked, path=environ.get("PATH"))
    found = _describe(Path(path), "--python", cwd, environ) if path else None
    if found is None:
        raise ReviewerError(
            f"{code(asked)} is not a Python interpreter that runs. "
            "Give --python the path of one, such as .venv/bin/python."
        )
    return found


def _usual_places(folders: list[Path], environ: Mapping[str, str]) -> Iterator[tuple[Path | None, str]]:
    if environ.get("VIRTUAL_ENV"):
        yield _python_in(Path(environ["VIRTUAL_ENV"])), "VIRTUAL_ENV"
    for folder in folders:
        for name in (".venv", "venv", "env"):
            yield _python_in(folder / name), name
    if environ.get("CONDA_PREFIX"):
        yield _python_in(Path(environ["CONDA_PREFIX"])), "conda"


def _best_equipped(candidates: list[Interpreter], wanted: Collection[str]) -> Interpreter:
    """Of those with over half as many of the packages as the fullest, take the first that has pytest."""
    if len(candidates) == 1:
        return candidates[0]
    names = set(map(canonicalize_name, wanted))
    counts = {candidate: len(names & installed_versions(candidate).keys()) for candidate in candidates}
    most = max(counts.values())
    equipped = [candidate for candidate in candidates if most == 0 or counts[candidate] > most / 2]
    return next((candidate for candidate in equipped if candidate.has_pytest), equipped[0])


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
