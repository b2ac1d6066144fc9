"""What a project's packaging files say, and where in a repository the project lies."""

import tomllib
from pathlib import Path
from typing import Any


def declared(folder: Path, key: str) -> Any:
    """A dotted key of `pyproject.toml`, or None. A broken file is for the test run to report."""
    try:
        value: Any = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return None
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value
