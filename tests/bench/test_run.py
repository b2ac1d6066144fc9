import json
import re
import shlex
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.bench_runs import RIGHT, WRONG, fenced
from tests.support.model_server import TRICKLE, Refusal

WITHOUT_CLIENTS = "import sys; sys.modules.update(ollama=None, openai=None, httpx=None); "
MAIN = "from reviewer.cli.main import main; main()"


@pytest.fixture
def small(server):
    return ["--model", "small", "--url", server.url]


def test_the_table_gives_test_counts_then_the_pass_rate_and_the_time(bench, server, small):
    server.script = [fenced(RIGHT), fenced(WRONG), "No."]
    table = bench.task("second").task("third").run(*small).stdout
    assert re.search(r"double +pass +2/2 +\+\d+ +[\d.]+ +40\.0\n", table)
    assert re.search(r"second +fail +1/2 ", table)
    assert re.search(r"third +extract-error +– +– ", table)
    assert re.search(r"Passed 1 of 3 attempts \(33%\), in [\d.]+ s", table)


def test_json_is_alone_on_stdout_and_equals_the_file(bench, server, small):
    server.script = ["No."]
    result = bench.run(*small, "--format", "json")
    [record] = json.loads(result.stdout)
    assert record == json.loads(bench.results.read_bytes())
    assert record.items() >= {"format_version": 1, "task": "double", "net_units": None, "churn": None}.items()
    assert "Passed 0 of 1" in result.stderr


def test_a_servers_words_cannot_steer_the_terminal(bench, server, small):
    server.script = [Refusal(500, "\x1b]0;title\x07\nPassed 9 of 9")]
    assert r"\x1b]0;title\x07\nPassed 9 of 9" in bench.run(*small).stdout


def test_each_model_and_agent_has_its_own_attempts_and_total(bench, server, small):
    server.script = ["No."] * 4
    others = ["--model", "large", "--model", "small", "--agent-command", "false", "--agent-command", "exit 3"]
    table = bench.run(*small, *others, "--attempts", 2).stdout
    assert [(attempt.entry.partition("-")[0], attempt.attempt) for attempt in bench.attempts] == [
        (entry, number) for entry in ("small", "large", "false", "exit") for number in (1, 2)
    ]
    assert len({attempt.artifacts for attempt in bench.attempts}) == 8
    assert table.count("Passed 0 of 2 attempts") == 4


def test_a_second_run_makes_only_the_missing_attempts(bench, server, small):
    server.script = ["No."] * 4
    bench.task("next").run(*small, "--task", "next")
    table = bench.run(*small, "--attempts", 2).stdout
    made = [(attempt.task, attempt.attempt) for attempt in bench.attempts]
    assert made == [("next", 1), ("double", 1), ("double", 2), ("next", 2)]
    assert table.count("From an earlier run.") == 1
    assert "of 4 attempts" in table


def test_an_error_is_tried_again_even_with_other_settings(bench, server, small):
    server.script = [Refusal(400, "the input length exceeds the context length"), "No."]
    assert "1 error, which the same command tries again" in bench.run(*small).stdout
    server.context_length *= 2
    for _ in range(2):
        assert "tries again" not in bench.run(*small).stdout
    assert bench.statuses == ["error", "extract-error"]


def test_a_finished_run_asks_nothing_and_writes_nothing(bench, server, small):
    server.script = ["No."]
    bench.run(*small)
    before = bench.results.read_bytes(), len(server.chats)
    bench.run(*small)
    assert (bench.results.read_bytes(), len(server.chats)) == before


def test_an_interrupted_run_has_its_ended_attempts_on_disk_and_resumes(bench, server, small):
    second_is_asked = threading.Event()
    server.script = ["No.", lambda: second_is_asked.set() or TRICKLE, "No."]
    command = [sys.executable, "-c", MAIN, *bench.task("next").arguments(*small)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert second_is_asked.wait(120)
            assert bench.statuses == ["extract-error"]
        finally:
            process.send_signal(signal.SIGTERM)
        assert "extract-error" in process.communicate(timeout=60)[0]
    assert process.returncode == 130
    bench.run(*small)
    assert [attempt.task for attempt in bench.attempts] == ["double", "next"]


def test_an_attempt_whose_line_was_cut_off_is_made_again(bench, server, small):
    server.script = ["No."] * 3
    bench.task("next").run(*small)
    bench.results.write_bytes(bench.results.read_bytes()[:-40])
    bench.run(*small)
    assert [json.loads(line)["task"] for line in bench.results.read_bytes().splitlines()] == [
        "double",
        "next",
    ]


@pytest.mark.parametrize(
    ("flags", "on_server", "named"),
    [
        (["--max-tokens", 7], {}, "max_tokens `2048`, not `7`"),
        ([], {"digest": "def456"}, "version `abc123`, not `def456`"),
        ([], {"context_length": 512}, "context_length `4096`, not `512`"),
    ],
)
def test_one_entry_never_mixes_settings_or_weights(bench, server, small, flags, on_server, named):
    server.script = ["No."]
    bench.run(*small)
    vars(server).update(on_server)
    assert named in bench.refusal(*small, "--attempts", 2, *flags)
    assert len(bench.attempts) == 1


def test_a_model_resumes_under_its_default_tag(bench, server, small):
    server.script = ["No."]
    bench.run(*small)
    table = bench.run("--model", "small:latest", "--url", server.url).stdout
    assert ("From an earlier run." in table, len(bench.attempts)) == (True, 1)


def test_commands_take_their_names_and_a_name_keeps_to_one_command(bench):
    bench.run("--agent-command", "true", "--name", "idle", "--agent-command", "true x", "--name", "mon agent")
    assert [attempt.entry for attempt in bench.attempts] == ["idle", "mon agent"]
    assert "`idle` with version" in bench.refusal("--agent-command", "true y", "--name", "idle")


def test_an_agent_that_never_started_has_a_reason_and_no_size(bench):
    bench.run("--agent-command", "echo Not signed in; exit 1")
    [attempt] = bench.attempts
    assert (attempt.status, attempt.net_units, attempt.churn) == ("error", None, None)
    assert "Not signed in" in attempt.reason


def test_a_file_of_something_else_is_left_alone(bench):
    bench.results.write_text("My notes")
    assert "Line 1" in bench.refusal("--agent-command", "true")
    assert bench.results.read_text() == "My notes"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--task", "triple"], "no task `triple`"),
        (["--output", "-"], "--output must be a file"),
        (["--output", "no such folder/results.jsonl"], "--output must be a file"),
        (["--timeout", "nan"], "above 0"),
        (["--test-timeout", "0"], "above 0"),
        (["--attempts", "0"], "--attempts"),
        (["--name", "a", "--name", "b"], "one --name for each"),
        (["--name", " "], "is empty"),
        (["--name", "a", "--agent-command", "false", "--name", "a"], "Two entries are called `a`"),
    ],
)
def test_bad_flags_are_refused(bench, flags, message):
    assert message in bench.refusal("--agent-command", "true", *flags)


def test_a_run_needs_something_to_measure(bench):
    assert "Pass --model" in bench.refusal()


def test_agents_need_no_extra(bench):
    arguments = bench.arguments("--agent-command", f"printf %s {shlex.quote(RIGHT)} > solution.py")
    subprocess.run([sys.executable, "-c", WITHOUT_CLIENTS + MAIN, *arguments], check=True, timeout=120)
    assert bench.statuses == ["pass"]
