"""Keeping `uv run` away from the user's environment."""

from collections.abc import Mapping
from pathlib import Path

from reviewer.runners.python.project import declared

# These lead uv out of the checkout, to an environment that it would then point at the checkout.
_UV_PLACES = ("UV_PROJECT_ENVIRONMENT", "UV_PROJECT", "UV_WORKING_DIR", "UV_WORKING_DIRECTORY")


def safe_from_uv(environ: Mapping[str, str], project: Path, scratch: Path) -> dict[str, str]:
    """Return variables under which `uv run` makes an environment of its own, and leaves the user's alone."""
    safe = {name: value for name, value in environ.items() if name not in _UV_PLACES}
    if (project / ".venv").is_symlink():
        safe["UV_PROJECT_ENVIRONMENT"] = str(scratch / "uv-environment")
    # `uv run --active` would sync VIRTUAL_ENV, but Poetry, PDM and Pipenv find the dependencies only by it.
    locked = any((project / name).exists() for name in ("poetry.lock", "pdm.lock", "Pipfile"))
    if not locked and not declared(project, "tool.poetry"):
        safe.pop("VIRTUAL_ENV", None)
    elif "VIRTUAL_ENV" in safe:
        safe["UV_NO_SYNC"] = "1"
    return safe
