"""Run by test_ollama.py, in a network namespace."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import suppress

import pytest
from click.testing import CliRunner

from reviewer.cli.main import cli
from tests.support.programs import require, require_model

ADDRESS = ("127.0.0.1", 11434)
# One thread, since threads that wait for each other crawl on a busy machine.
MODELFILE = "FROM {}\nPARAMETER num_thread 1\nPARAMETER num_ctx 512\n"
EASY = {
    "add": ("Write a Python function add(a, b) that returns a + b.", "add(2, 3) == 5"),
    "double": ("Write a Python function double(n) that returns n * 2.", "double(4) == 8"),
    "square": ("Write a Python function square(n) that returns n * n.", "square(3) == 9"),
}


@pytest.fixture(scope="module")
def digest(tmp_path_factory):
    """Starts Ollama at its default address, with the model `smol`."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run test_ollama.py instead"
    home, ollama = tmp_path_factory.mktemp("ollama"), require("ollama")
    place = {"cwd": home, "env": {"HOME": str(home), "OLLAMA_NO_CLOUD": "1"}, "stdin": subprocess.DEVNULL}
    # Ollama refuses a model that is reached through a link.
    (home / "Modelfile").write_text(MODELFILE.format(require_model().resolve()))
    with subprocess.Popen([ollama, "serve"], start_new_session=True, **place) as server:
        try:
            _wait_until_up(server)
            made = subprocess.run([ollama, "create", "smol"], capture_output=True, timeout=300, **place)
            assert made.returncode == 0, made.stderr[-500:]
            yield subprocess.check_output([ollama, "list"], text=True, timeout=60, **place).split()[5]
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def _wait_until_up(server):
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), socket.create_connection(ADDRESS):
            return
        time.sleep(0.05)
    raise RuntimeError("Ollama did not start.")


def test_tasks_run_through_to_a_board(bench, digest):
    for name, (prompt, claim) in EASY.items():
        bench.task(name, prompt, f"from solution import {name}\n\ndef test_it():\n    assert {claim}\n")
    bench.task(
        "unfair", EASY["add"][0], "from solution import add\n\ndef test_it():\n    assert add(2, 3) == 6\n"
    )
    bench.run("--model", "smol", "--max-tokens", 60)
    *easy, unfair = bench.attempts
    solved = [attempt for attempt in easy if attempt.status == "pass"]
    assert solved, [bench.kept(attempt, "answer.txt") for attempt in easy]
    assert unfair.status != "pass"
    for attempt in solved:
        assert attempt.version.startswith(digest)
        assert attempt.settings["context_length"] == 512
        assert min(attempt.net_units, attempt.seconds, attempt.tokens_per_second) > 0
        assert f"def {attempt.task}(" in bench.kept(attempt, "solution/solution.py.txt")

    board = CliRunner().invoke(cli, ["bench", "board", str(bench.results), "--format", "json"])
    [entry] = json.loads(board.stdout)["tables"][0]["entries"]
    assert (entry["entry"], entry["tasks"], entry["measured_solved"]) == ("smol", 4, len(solved))


@pytest.mark.parametrize("flags", [[], ["--url", "127.0.0.1:11434/v1"]], ids=["own API", "v1"])
def test_a_prompt_that_does_not_fit_is_an_error(bench, digest, flags):
    bench.task("double", "Write double(n). " * 300).run("--model", "smol", "--max-tokens", 5, *flags)
    assert bench.statuses == ["error"]
    assert "raise OLLAMA_CONTEXT_LENGTH" in bench.attempts[0].reason


def test_the_token_cap_holds(bench, digest):
    bench.run("--model", "smol", "--max-tokens", 3)
    assert (bench.statuses, bench.attempts[0].reason) == (["truncated"], "The answer reached --max-tokens.")


def test_an_unknown_model_is_exit_2(bench, digest):
    assert "no model `huge` (it has `smol:latest`)" in bench.refusal("--model", "huge")
