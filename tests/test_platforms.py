"""Installing needs no compiler on any of GitHub's runners."""

import subprocess
import sys

import pytest

from reviewer.languages.python.newer_syntax import client
from tests.support.programs import ROOT

UV = [sys.executable, "-m", "uv", "--quiet", "pip"]
INTEL_MAC = "x86_64-apple-darwin"


def pinned_wheels(platform):
    command = [*UV, "compile", "pyproject.toml", "--constraint=constraints.txt", "--only-binary=:all:"]
    command += ["--no-annotate", f"--python-platform={platform}", "--python-version=3.13"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [line for line in done.stdout.splitlines() if "==" in line]


@pytest.mark.parametrize(
    "platform", [INTEL_MAC, "aarch64-apple-darwin", "x86_64-pc-windows-msvc", "aarch64-unknown-linux-gnu"]
)
def test_every_dependency_has_a_wheel(platform):
    assert any(pin.startswith("pygit2==") for pin in pinned_wheels(platform))


def test_the_libcst_of_intel_macs_reads_python_3_14(tmp_path, monkeypatch):
    (pin,) = [pin for pin in pinned_wheels(INTEL_MAC) if pin.startswith("libcst==")]
    subprocess.run([*UV, "install", "--no-deps", f"--target={tmp_path}", pin], check=True)
    # The worker looks there first.
    monkeypatch.setattr(client, "_OUR_ROOT", str(tmp_path))
    client.stop_worker()
    try:
        module = client.parse_in_worker('import a\ntype B[T = int] = T\nc = t"{a}"\n')
    finally:
        client.stop_worker()

    assert [type(node).__name__ for node in module.body] == ["Import", "TypeAlias", "Assign"]
