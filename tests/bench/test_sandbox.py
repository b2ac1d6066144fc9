"""`--sandbox`, with bubblewrap and the line that the manual gives."""

import re
import shlex
import socket
import sys

import pytest

from tests.support.bench_runs import RIGHT, write
from tests.support.programs import ROOT, require


def bubblewrap(*flags):
    documented = re.search(r"--sandbox '(bwrap .+?)'", (ROOT / "docs/bench.md").read_text(), re.DOTALL)[1]
    words = [require("bwrap"), *documented.split()[1:]]
    position = words.index("--bind")
    # The manual's line hides /tmp, where this checkout may be.
    words[position:position] = ["--ro-bind", ROOT, ROOT, *flags]
    return shlex.join(map(str, words))


def test_the_agent_and_its_code_work_in_their_folder_and_change_nothing_else(bench, tmp_path):
    mine = tmp_path / "mine"
    mine.mkdir()
    careless = f"import os\nos.system({f'touch {shlex.quote(str(mine))}/by-code'!r})\n{RIGHT}"
    agent = f"grep -q double && {write('solution.py', careless)}; touch {shlex.quote(str(mine))}/by-agent"
    bench.run("--agent-command", agent, "--sandbox", bubblewrap("--ro-bind", mine, mine))
    assert (bench.statuses, list(mine.iterdir())) == (["pass"], [])

    bench.run("--agent-command", agent, "--name", "unconfined")
    assert sorted(path.name for path in mine.iterdir()) == ["by-agent", "by-code"]


def test_the_tests_can_be_kept_from_the_network(bench):
    with socket.create_server(("127.0.0.1", 0)) as server:
        reach = f"socket.socket().connect_ex({server.getsockname()!r})"
        bench.task("double", tests=f"import socket\n\ndef test_apart():\n    assert {reach} != 0\n")
        bench.run("--agent-command", "true", "--sandbox", bubblewrap("--unshare-net"))
    assert bench.statuses == ["pass"]


def test_a_sandbox_that_hides_the_interpreter_gives_no_verdict(bench):
    bench.run("--agent-command", write("solution.py", RIGHT), "--sandbox", bubblewrap("--tmpfs", sys.prefix))
    assert bench.statuses == ["error"]
    assert "let --sandbox read their programs" in bench.attempts[0].reason


def test_a_sandbox_with_no_writable_folder_is_refused(bench):
    line = f"{shlex.quote(str(require('bwrap')))} --ro-bind / /"
    assert "Read-only file system" in bench.refusal("--agent-command", "true", "--sandbox", line)
    assert bench.attempts == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "names no program"),
        ("no-such-box", "not found"),
        ("sh '", "quotes"),
        ("true", "no file appeared"),
    ],
)
def test_an_unusable_sandbox_is_refused(bench, line, cause):
    assert cause in bench.refusal("--agent-command", "true", "--sandbox", line)
