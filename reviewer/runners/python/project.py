"""Where in a repository the changed project lies, and what its packaging files say."""

import re
import tomllib
from pathlib import Path
from typing import Any

from reviewer.git.change import Change
from reviewer.runners.python.monorepo import PACKAGING_FILES as PACKAGING_FILES
from reviewer.runners.python.monorepo import Monorepo


def project_of(change: Change) -> str:
    """Find the folder of the suite that holds most of the changed code, for callers that make one run."""
    monorepo = Monorepo(change.head)
    touched: dict[str, list[str]] = {}
    for file in change.files:
        suite = monorepo.suite_of(monorepo.owner(file.path))
        if suite:
            touched.setdefault(suite, []).append(file.path)
    if not touched:
        return monorepo.suites[0] if len(monorepo.suites) == 1 else "."

    def most_changed_first(folder: str) -> tuple[int, int, str]:
        modules = sum(path.endswith(".py") for path in touched[folder])
        return -modules, -len(touched[folder]), folder

    return min(touched, key=most_changed_first)


def import_roots(project: Path) -> list[Path]:
    source = project / "src"
    return [source, project] if source.is_dir() and not (source / "__init__.py").exists() else [project]


def declared(folder: Path, key: str) -> Any:
    """Read a dotted key of `pyproject.toml`, or None. A broken file is for the test run to report."""
    try:
        value: Any = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return None
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def values_of(folder: Path, key: str) -> list[str]:
    """Find what packaging files assign to a key, given as a pattern. TOML, INI and Python look alike."""
    paths = (folder / name for name in PACKAGING_FILES)
    text = "\n".join(path.read_text("utf-8", "replace") for path in paths if path.is_file())
    assignment = rf"""(?<![\w-])(?:{key})["']?[ \t]*[:=][ \t]*(?:"([^"\n]+)"|'([^'\n]+)'|([\w./-]+))"""
    return ["".join(forms) for forms in re.findall(assignment, text)]
