"""Asking ruff which names are undefined."""

import json
import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from reviewer.errors import ReviewerError
from reviewer.prose import code

_RULES = ("F821", "F822", "F823")
_OPTIONS = (
    *("--isolated", "--no-cache", "--no-respect-gitignore", "--exit-zero", "--output-format=json"),
    # The newest rules for builtins and annotations, since the project's Python is not known.
    *("--target-version=py314", f"--select={','.join(_RULES)}"),
)
_REMEDY = "Run `pip install --force-reinstall ruff`, or turn the check `undefined-name` off."


class Undefined(NamedTuple):
    name: str
    line: int
    column: int


def undefined_names(files: Sequence[tuple[str, str]]) -> list[list[Undefined] | None]:
    """List the undefined names of each (path, text), in one run. None is for a file that ruff rejects."""
    with TemporaryDirectory(prefix="reviewer-names-") as folder:
        for index, (path, text) in enumerate(files):
            copy = Path(folder, str(index), _name_of_copy(path))
            copy.parent.mkdir()
            copy.write_bytes(text.encode(errors="replace"))
        report = _run_in(folder)
    found: list[list[Undefined]] = [[] for _ in files]
    rejected = set()
    for entry in json.loads(report):
        index = int(Path(entry["filename"]).parent.name)
        name = re.search(r"`(.+?)`", entry["message"])
        if entry["code"] not in _RULES:
            rejected.add(index)
        elif name:
            place = entry["location"]
            found[index].append(Undefined(name[1], place["row"], place["column"] - 1))
    # After some syntax errors ruff goes on, and then its names count.
    return [None if index in rejected and not names else names for index, names in enumerate(found)]


def _name_of_copy(path: str) -> str:
    """Keep what matters to ruff. The rest of a path may not be a legal name on this system."""
    stem = "__init__" if Path(path).stem == "__init__" else "module"
    suffix = ".pyi" if path.endswith(".pyi") else ".py"
    return stem + suffix


def _run_in(folder: str) -> bytes:
    environ = {name: value for name, value in os.environ.items() if not name.startswith("RUFF_")}
    try:
        from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

        command = [find_ruff_bin(), "check", *_OPTIONS, "."]
        return subprocess.run(command, cwd=folder, env=environ, capture_output=True, check=True).stdout
    except (ImportError, OSError) as error:
        raise ReviewerError(f"ruff did not start: {code(str(error))}. {_REMEDY}") from error
    except subprocess.CalledProcessError as error:
        detail = error.stderr.decode(errors="replace").strip() or f"exit status {error.returncode}"
        raise ReviewerError(f"ruff failed: {code(detail)}. {_REMEDY}") from error
