"""The real action.yml under act, and the linters on all that we ship."""

import hashlib
import os
import subprocess
import sys
import tempfile
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from tests.support.programs import TOOLS, require

ROOT = TOOLS.parent
WORKFLOWS = [*ROOT.glob(".github/workflows/*.yml"), *ROOT.glob("docs/workflows/*.yml")]


def succeed(*command, **options):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="session")
def wheels():
    """What pip needs, fetched once: there is no network where act runs."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needs = [*project["project"]["dependencies"], *project["build-system"]["requires"]]
    key = repr([needs, sys.version, (ROOT / "constraints.txt").read_text()])
    folder = TOOLS / f"wheels-{hashlib.sha256(key.encode()).hexdigest()[:12]}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=TOOLS) as scratch:
            draft = Path(scratch, "wheels")
            succeed(sys.executable, "-m", "pip", "wheel", "-q", "-c", "constraints.txt", "-w", draft, *needs)
            with suppress(OSError):  # Another worker was quicker.
                draft.rename(folder)
    return folder


@pytest.mark.parametrize("story", ["same_repository", "fork", "readme_recipe", "recipes"])
def test_under_act(story, request, tmp_path):
    """act looks for the network on every start, so each story runs where there is only loopback."""
    require("act")
    isolated = [require("unshare"), "-n" if os.getuid() == 0 else "-rn", "sh", "-c"]
    inner = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--basetemp={tmp_path}/inner"]
    succeed(
        *(*isolated, '"$0" link set lo up && exec "$@"', require("ip")),
        *(*inner, f"tests/action/under_act.py::test_{story}"),
        env=os.environ | {"WHEELS": str(request.getfixturevalue("wheels")), "CI": "true"},
        timeout=600,
    )


def test_zizmor_is_clean():
    succeed(
        Path(sys.executable).with_name("zizmor"), "--offline", "--strict-collection", "action.yml", *WORKFLOWS
    )


def test_actionlint_is_clean():
    succeed(require("actionlint"), *WORKFLOWS)


def test_no_script_expands_an_expression():
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    scripts = [step["run"] for step in steps if "run" in step]
    assert scripts
    assert not [script for script in scripts if "${{" in script]


def test_the_log_shows_why_the_fetched_python_does_not_start(tmp_path):
    python = tmp_path / "python"
    python.write_text("#!/bin/sh\necho 'version GLIBC_2.38 not found' >&2\nexit 1\n")
    python.chmod(0o755)
    environ = os.environ | {"RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": str(tmp_path / "outputs")}
    command = ["bash", ROOT / "scripts/action-install.sh", python]

    done = subprocess.run(command, env=environ, capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (2, "version GLIBC_2.38 not found\n")
    assert "Put Python 3.11 or newer on PATH" in done.stdout


def test_the_job_for_other_systems_names_tests_that_exist_and_need_no_tool():
    steps = yaml.safe_load((ROOT / ".github/workflows/tests.yml").read_text())["jobs"]["core"]["steps"]
    named = [ROOT / word for word in steps[-1]["run"].split() if word.startswith("tests/")]
    assert named
    for path in named:
        for file in path.glob("*.py") if path.is_dir() else [path]:
            assert "tests.support.programs" not in file.read_text(), file
