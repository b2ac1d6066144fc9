"""`make quick` leaves out what needs an outside program, and says so."""

import subprocess
import sys

from tests.support.programs import ROOT

TESTS = """
import socket, subprocess, sys
from tests.support.programs import require
def test_git(): subprocess.run(["git", "--version"], check=True)
def test_python(): subprocess.run([sys.executable, "-c", "open('ran', 'w')"])
def test_shell(): subprocess.run("touch ran", shell=True)
def test_program(): subprocess.run(["touch", "ran"])
def test_server(): socket.create_server(("127.0.0.1", 0)).close()
def test_tool(): require("git")
"""


def test_only_the_quick_run_leaves_tests_out(tmp_path, monkeypatch):
    (tmp_path / "test_a.py").write_text(TESTS)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))

    def run(*options):
        command = [sys.executable, "-m", "pytest", "-p", "tests.support.quick", *options]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    printed = run("--quick")
    assert "1 passed, 5 skipped" in printed
    assert "5 tests were left out; `make test` runs them" in printed
    assert "1 for a server" in printed
    assert not (tmp_path / "ran").exists()
    assert "6 passed" in run()
