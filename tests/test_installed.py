"""The product as users get it: installed outside this checkout, with no extra."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.bench.shipped_answers import RIGHT
from tests.support.programs import ROOT, require

UV = Path(sys.executable).with_name("uv")
TOTAL = "def total(prices):\n    return sum(prices)\n"
# No test has more than three prices.
CAPPED = "def total(prices):\n    prices = prices[:3]\n    return sum(prices)\n"
BROKEN = TOTAL.replace("sum", "max")
TEST = "from shop import total\ndef test_few(): assert total([1, 2]) == 3\n"


@pytest.fixture
def install(repo, tmp_path, monkeypatch):
    """Install reviewer, and return a function that runs a command in the project, with it on PATH."""
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)

    def install(version, source):
        venv = tmp_path / "venv"
        subprocess.run([UV, "venv", "--quiet", "--python", require(f"python{version}"), venv], check=True)
        wanted = build_wheel(tmp_path) if source == "wheel" else f"git+{ROOT.as_uri()}"
        # From the root, since uv splits the path of a constraints file at spaces.
        command = [UV, "pip", "install", "--quiet", "--python", venv, "--constraint=constraints.txt", wanted]
        subprocess.run(command, cwd=ROOT, check=True)
        monkeypatch.setenv("PATH", str(venv / "bin"), prepend=os.pathsep)
        return run

    def run(*command, given=""):
        return subprocess.run(command, cwd=repo.path, input=given, capture_output=True, text=True)

    return install


def build_wheel(folder):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


def check_the_doctor(run, version):
    done = run("reviewer", "doctor")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "1 test passes" in done.stdout
    assert f"Python {version}" in done.stdout


def check_a_review(run):
    review = json.loads(run("reviewer", "review", "--format=json").stdout)
    assert (review["tests"]["status"], review["notes"]) == ("passed", [])
    assert [totals["complete"] for totals in review["totals"].values()] == [True, True]
    (survivor,) = [finding for finding in review["findings"] if finding["check"] == "weakly-tested"]
    assert (survivor["path"], survivor["diff"]) == ("shop.py", ["- prices = prices[:3]", "+ pass"])
    assert 'class="line added"' in run("reviewer", "review", "--no-tests", "--format=html").stdout


def check_the_push_hook(run, repo, remote):
    repo.git("clone", "--bare", "--single-branch", "--branch=main", ".", remote)
    repo.git("remote", "add", "origin", remote)
    assert run("reviewer", "hook", "install").returncode == 0
    passing = run("git", "push", "origin", "feature")
    assert (passing.returncode, "1 test passes" in passing.stderr) == (0, True), passing.stderr
    repo.commit({"shop.py": BROKEN})
    failing = run("git", "push", "origin", "feature")
    assert (failing.returncode, "test_few" in failing.stderr) == (1, True), failing.stderr


def check_the_stop_hook(run, repo):
    repo.commit({"shop.py": TOTAL})
    assert run("reviewer", "hook", "install", "--agent=claude").returncode == 0
    hooks = json.loads((repo.path / ".claude/settings.json").read_text())["hooks"]

    def answer_to(event):
        command = hooks[event][0]["hooks"][0]["command"]
        given = json.dumps({"session_id": "one", "cwd": str(repo.path)})
        return json.loads(run("sh", "-c", command, given=given).stdout)

    assert answer_to("SessionStart") == {}
    repo.write({"shop.py": BROKEN})
    answer = answer_to("Stop")
    assert answer.get("decision") == "block", answer
    assert "`test_shop.py::test_few`: `assert 2 == 3`" in answer["reason"]


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("version", ["3.11", "3.14"])
def test_the_doctor_a_review_and_both_hooks_run(version, source, install, repo, tmp_path):
    run = install(version, source)
    repo.change({"shop.py": TOTAL, "test_shop.py": TEST}, {"shop.py": CAPPED})
    repo.commit({"web.ts": "export const a: number = 1\n", "newer.py": "type Size = int\n"})

    check_the_doctor(run, version)
    check_a_review(run)
    check_the_push_hook(run, repo, tmp_path / "remote")
    check_the_stop_hook(run, repo)

    assert "premerge-reviewer[app]" in run("reviewer", "app", "serve").stderr
    assert "premerge-reviewer[bench]" in run("reviewer", "bench", "run", "--model=any").stderr


def test_the_shipped_tasks_run(install, tmp_path):
    run = install("3.14", "wheel")
    (tmp_path / "answer.py").write_text(RIGHT["clamp"])
    agent, results = f"cp '{tmp_path}/answer.py' solution.py", tmp_path / "results.jsonl"
    run("reviewer", "bench", "run", "--agent-command", agent, "--output", results)
    attempts = [json.loads(line) for line in results.read_text().splitlines()]
    assert len(attempts) == len(RIGHT)
    assert [attempt["task"] for attempt in attempts if attempt["status"] == "pass"] == ["clamp"]
