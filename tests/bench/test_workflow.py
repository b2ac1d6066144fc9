import os
import subprocess
import sys
from pathlib import Path

import yaml

WORKFLOW = Path(__file__).parents[2] / "docs/workflows/benchmark.yml"


def test_the_documented_steps_lead_from_a_server_to_a_board(server, tmp_path):
    server.script += ["I cannot."] * 48
    environ = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "OLLAMA_HOST": server.url,
        "MODELS": "small large",
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
    }
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["benchmark"]["steps"]
    for step in steps:
        if "reviewer bench" in step.get("run", ""):
            subprocess.run(["bash", "-ec", step["run"]], cwd=tmp_path, env=environ, check=True, timeout=120)
    summary = (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert "| `small` | 24 | 0% |" in summary
    assert "| `large` | 24 | 0% |" in summary
    artifact = tmp_path / steps[-1]["with"]["path"]
    assert {"results.jsonl", "board.html"} <= {path.name for path in artifact.iterdir()}
