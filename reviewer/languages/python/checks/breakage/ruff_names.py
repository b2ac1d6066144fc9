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


def undefined_names(files: Sequence[tuple[str, str]]) -> list[list[Undefined]]:
    """For each (path, text), in one run."""
    found: list[list[Undefined]] = [[] for _ in files]
    with TemporaryDirectory(prefix="reviewer-names-") as folder:
        for index, (path, text) in enumerate(files):
            # Only these parts of a path matter to ruff, and the rest may not be a legal name here.
            stem = "__init__" if Path(path).stem == "__init__" else "module"
            copy = Path(folder, str(index), stem + (".pyi" if path.endswith(".pyi") else ".py"))
            copy.parent.mkdir()
            copy.write_bytes(text.encode(errors="replace"))
        report = _run_in(folder)
    for entry in json.loads(report):
        if entry["code"] in _RULES and (name := re.search(r"`(.+?)`", entry["message"])):
            place = entry["location"]
            index = int(Path(entry["filename"]).parent.name)
            found[index].append(Undefined(name[1], place["row"], place["column"] - 1))
    return found


def _run_in(folder: str) -> bytes:
    environ = {name: value for name, value in os.environ.items() if not name.startswith("RUFF_")}
    try:
        from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

        command = [find_ruff_bin(), "check", *_OPTIONS, "."]
        return subprocess.run(command, cwd=folder, env=environ, capture_output=True, check=True).stdout
    except (ImportError, OSError) as error:
        raise ReviewerError(f"ruff did not start: {code(str(error))}. {_REMEDY}") from error
