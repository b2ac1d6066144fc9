import os
import subprocess
import sys
from pathlib import Path

import yaml

from tests.bench.shipped_answers import RIGHT
from tests.support.bench_runs import write

WORKFLOW = Path(__file__).parents[2] / "docs/workflows/benchmark.yml"


def run_steps(folder, **variables):
    """Return the summary, and the folder that becomes the artifact."""
    environ = {
        "PATH": os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
    }
    job = yaml.safe_load(WORKFLOW.read_text())["jobs"]["benchmark"]
    environ |= job["env"] | variables
    for step in job["steps"]:
        if "reviewer bench" in step.get("run", ""):
            subprocess.run(["bash", "-ec", step["run"]], cwd=folder, env=environ, check=True, timeout=120)
    return (folder / "summary.md").read_text(encoding="utf-8"), folder / job["steps"][-1]["with"]["path"]


def test_the_documented_steps_lead_from_a_server_to_a_board(server, tmp_path):
    server.script += ["I cannot."] * 48
    summary, artifact = run_steps(tmp_path, OLLAMA_HOST=server.url, MODELS="small large")
    assert "| `small` | 24 | 0% |" in summary
    assert "| `large` | 24 | 0% |" in summary
    assert {"results.jsonl", "board.html"} <= {path.name for path in artifact.iterdir()}


def test_they_run_an_agent_and_leave_its_output_out_of_the_artifact(tmp_path):
    (tmp_path / "claude").write_text(f"#!/bin/sh\necho 1.0\n{write('solution.py', RIGHT['clamp'])}\n")
    (tmp_path / "claude").chmod(0o755)
    # These tests may run as root, which a job on GitHub's machines does not.
    summary, artifact = run_steps(
        tmp_path, MODELS="", AGENTS="claude:sonnet", FLAGS="--task clamp", IS_SANDBOX="1"
    )
    assert "| `claude:sonnet` | 1 | 100% |" in summary
    assert {path.name for path in artifact.iterdir()} == {"agents.jsonl", "board.html"}
