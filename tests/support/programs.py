"""Finds what scripts/install-tools.sh installs. Without it a test skips, except in CI, where it fails."""

import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support.quick import needs

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".tools"
_TOOL = "a tool from `make tools`"


def search_path() -> str:
    """PATH with our programs first, so that one of them finds another."""
    return os.pathsep.join([str(TOOLS / "bin"), os.environ.get("PATH", os.defpath)])


def require(name: str) -> Path:
    needs(_TOOL)
    return Path(shutil.which(name, path=search_path()) or _missing(name))


def require_npm_file(path: str, folder: str = "npm") -> Path:
    needs(_TOOL)
    file = TOOLS / folder / "node_modules" / path
    return file if file.is_file() else _missing(path)


def require_model(name: str = "SmolLM2-135M-Instruct") -> Path:
    needs(_TOOL)
    folder = TOOLS / "models" / name
    return folder if folder.is_dir() else _missing(name)


def released_commits() -> list[str]:
    script = (ROOT / "scripts" / "install-tools.sh").read_text()
    return re.findall(r'^RELEASES="(.+)"$', script, re.MULTILINE)[0].split()


def require_release(commit: str) -> Path:
    """A folder that holds the release's `source`, and the `venv` that it is installed in."""
    needs(_TOOL)
    folder = TOOLS / "releases" / commit
    return folder if (folder / "installed").is_file() else _missing(f"The release {commit}")


def _missing(name: str):
    reason = f"{name} is not installed; scripts/install-tools.sh installs it, or says why it cannot"
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
