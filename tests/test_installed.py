"""The product as users get it: installed outside this checkout, with no extra."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.bench.shipped_answers import RIGHT
from tests.support.programs import require

ROOT = Path(__file__).parents[1]
TESTED = {"a.py": "def f(): return 1\n", "test_a.py": "from a import f\ndef test_a(): assert f()\n"}


def install(version, source, folder):
    subprocess.run([require(f"python{version}"), "-m", "venv", folder / "venv"], check=True)
    if source == "wheel":
        build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
        subprocess.run(build, cwd=ROOT, check=True)
    wanted = next(folder.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    pip = [folder / "venv/bin/pip", "install", "--quiet", "--no-compile", "-c", ROOT / "constraints.txt"]
    subprocess.run([*pip, wanted], check=True)
    return folder / "venv/bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("version", ["3.11", "3.14"])
def test_a_review_the_hook_and_the_shipped_tasks_run(version, source, repo, tmp_path):
    programs = install(version, source, tmp_path)
    environ = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}

    def run(*command):
        return subprocess.run(command, cwd=repo.path, env=environ, capture_output=True, text=True)

    repo.change(TESTED, {"a.py": "def f(): return 2\n"})
    repo.commit({"web.ts": "export const a: number = 1\n", "b.py": "type Size = int\n"})
    review = json.loads(run("reviewer", "review", "--format=json").stdout)
    assert (review["tests"]["status"], review["notes"]) == ("passed", [])
    assert [totals["complete"] for totals in review["totals"].values()] == [True, True]
    assert 'class="line added"' in run("reviewer", "review", "--no-tests", "--format=html").stdout

    repo.git("clone", "--bare", "--single-branch", "--branch=main", ".", tmp_path / "remote")
    repo.git("remote", "add", "origin", tmp_path / "remote")
    assert run("reviewer", "hook", "install").returncode == 0
    assert "1 test passes" in run("git", "push", "origin", "feature").stderr
    repo.commit({"a.py": "def f(): return 0\n"})
    assert run("git", "push", "origin", "feature").returncode == 1

    (tmp_path / "answer.py").write_text(RIGHT["clamp"])
    agent, results = f"cp '{tmp_path}/answer.py' solution.py", tmp_path / "results.jsonl"
    run("reviewer", "bench", "run", "--agent-command", agent, "--output", results)
    attempts = [json.loads(line) for line in results.read_text().splitlines()]
    assert len(attempts) == len(RIGHT)
    assert [attempt["task"] for attempt in attempts if attempt["status"] == "pass"] == ["clamp"]

    assert "premerge-reviewer[app]" in run("reviewer", "app", "serve").stderr
    assert "premerge-reviewer[bench]" in run("reviewer", "bench", "run", "--model=any").stderr
