import os
import subprocess
import sys

import pytest

from tests.support.agent_programs import LAUNCHERS, require_agent
from tests.support.programs import ROOT, require


@pytest.mark.parametrize("agent", LAUNCHERS)
def test_under_a_real_agent(agent, tmp_path):
    """The agents call their makers when they start, so the stories run where there is only loopback."""
    require_agent(agent)
    isolated = [require("unshare"), "-n" if os.getuid() == 0 else "-rn", "sh", "-c"]
    inner = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--basetemp={tmp_path}/inner"]
    stories = ["tests/hooks/under_agents.py", "-k", f"[{agent}]"]
    ended = subprocess.run(
        [*isolated, '"$0" link set lo up && exec "$@"', require("ip"), *inner, *stories],
        cwd=ROOT,
        env=os.environ | {"CI": "true"},
        capture_output=True,
        text=True,
        timeout=1500,
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
