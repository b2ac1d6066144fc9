import os
import subprocess
import sys

from tests.support.programs import TOOLS, require, require_model


def test_a_real_model_from_tasks_to_a_board(tmp_path):
    """Ollama asks its makers for news on every start, so the story runs where there is only loopback."""
    require("ollama")
    require_model()
    isolated = [require("unshare"), "-n" if os.getuid() == 0 else "-rn", "sh", "-c"]
    inner = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--basetemp={tmp_path}/inner"]
    ended = subprocess.run(
        [*isolated, '"$0" link set lo up && exec "$@"', require("ip"), *inner, "tests/bench/under_ollama.py"],
        cwd=TOOLS.parent,
        env=os.environ | {"CI": "true"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
