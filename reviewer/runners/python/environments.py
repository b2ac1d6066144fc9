"""Where Poetry, Pipenv, PDM, Hatch, tox and nox keep a project's environments. None of them is run."""

import hashlib
import os
from base64 import urlsafe_b64encode
from collections.abc import Iterator, Mapping
from pathlib import Path


def managed_environments(project: Path, environ: Mapping[str, str]) -> Iterator[tuple[Path, str]]:
    """Yield the folder of each environment, with the tool that made it."""
    if environ.get("UV_PROJECT_ENVIRONMENT"):
        yield project / environ["UV_PROJECT_ENVIRONMENT"], "uv"
    chosen_by_pdm = _text(project / ".pdm-python")
    if chosen_by_pdm:
        yield Path(chosen_by_pdm).parent.parent, "PDM"

    home = Path(environ.get("HOME") or Path.home())
    data = Path(environ.get("XDG_DATA_HOME") or home / ".local/share")
    cache = Path(environ.get("XDG_CACHE_HOME") or home / ".cache")
    digest = _digest(project)

    poetry_caches = _chosen(environ, "POETRY_CACHE_DIR", cache / "pypoetry", home / "Library/Caches/pypoetry")
    poetry_folders = [folder / "virtualenvs" for folder in poetry_caches]
    for folder in _chosen(environ, "POETRY_VIRTUALENVS_PATH", *poetry_folders):
        yield from _matching(folder, f"*-{digest}-py*", "Poetry")

    for folder in _chosen(environ, "WORKON_HOME", data / "virtualenvs", home / ".virtualenvs"):
        for environment, tool in _matching(folder, "*", "Pipenv"):
            if _text(environment / ".project") == str(project.resolve()):
                yield environment, tool

    hatch_defaults = (data / "hatch", home / "Library/Application Support/hatch")
    for folder in _chosen(environ, "HATCH_DATA_DIR", *hatch_defaults):
        yield from _matching(folder, f"env/virtual/*/{digest}/*", "Hatch")

    yield from _matching(project, ".tox/py*", "tox")
    yield from _matching(project, ".tox/3.*", "tox")
    yield from _matching(project, ".nox/test*", "nox")


def _chosen(environ: Mapping[str, str], variable: str, *defaults: Path) -> list[Path]:
    return [Path(environ[variable])] if environ.get(variable) else list(defaults)


def _digest(project: Path) -> str:
    """Return the part of an environment's name by which Poetry and Hatch know its project."""
    return urlsafe_b64encode(hashlib.sha256(os.fsencode(project.resolve())).digest()).decode()[:8]


def _matching(folder: Path, pattern: str, tool: str) -> list[tuple[Path, str]]:
    """List environments, the one that was made last first."""
    markers = [marker for marker in folder.glob(f"{pattern}/pyvenv.cfg") if marker.is_file()]
    markers.sort(key=lambda marker: marker.stat().st_mtime, reverse=True)
    return [(marker.parent, tool) for marker in markers]


def _text(path: Path) -> str:
    return os.fsdecode(path.read_bytes()).strip() if path.is_file() else ""
