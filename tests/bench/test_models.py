import sys

import pytest

from tests.support.bench_runs import RIGHT, WRONG, fenced
from tests.support.model_server import HANG_UP, TRICKLE, Answer, Refusal

either_api = pytest.mark.parametrize("server", ["ollama", "openai"], indirect=True)
openai_api = pytest.mark.parametrize("server", ["openai"], indirect=True)


@pytest.fixture
def small(server):
    return ["--model", "small", "--url", server.url]


@either_api
def test_a_right_answer_passes_and_is_recorded_with_its_speed_and_settings(bench, server, small):
    server.script = [fenced(RIGHT)]
    bench.run(*small, "--max-tokens", 99)
    [attempt] = bench.attempts
    assert (attempt.entry, attempt.status, attempt.tests_passed) == ("small", "pass", 2)
    assert attempt.net_units == attempt.churn > 0
    assert attempt.seconds > 0
    assert attempt.tokens_per_second == 40
    assert attempt.version == {"ollama": "abc123", "openai": None}[server.api]
    assert (
        attempt.settings.items() >= {"api": server.api, "temperature": 0, "seed": 0, "max_tokens": 99}.items()
    )
    assert bench.kept(attempt, "answer.txt") == fenced(RIGHT)
    assert bench.kept(attempt, "solution/solution.py.txt") == RIGHT
    assert " passed in " in bench.kept(attempt, "tests.txt")


@pytest.mark.parametrize("path", ["", "/", "/v1"])
def test_ollama_is_forbidden_to_cut_the_prompt_at_whichever_address(bench, server, path):
    server.script = ["No."]
    bench.run("--model", "small", "--url", server.url + path, "--max-tokens", 99)
    request = server.chats[-1]
    assert (request["truncate"], request["shift"]) == (False, False)
    assert request["options"] == {"temperature": 0, "seed": 0, "num_predict": 99}


@openai_api
def test_another_server_gets_the_key_and_the_settings(bench, server, small, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2")
    server.script = ["No."]
    bench.run(*small, "--max-tokens", 99)
    assert server.chats[-1].items() >= {"temperature": 0, "seed": 0, "max_tokens": 99}.items()
    assert server.keys == {"Bearer hunter2"}
    assert b"hunter2" not in bench.results.read_bytes()


@openai_api
def test_a_reasoning_model_runs_without_what_it_refuses_and_its_settings_say_so(bench, server, small):
    server.reasoning_models, server.script = ["large"], ["No."] * 4
    for attempts in (1, 2):
        bench.run("--model", "large", *small, "--max-tokens", 99, "--attempts", attempts)
    assert bench.statuses == ["extract-error"] * 4
    assert [(one.entry, one.settings["temperature"]) for one in bench.attempts] == [
        ("large", None),
        ("small", 0),
    ] * 2
    assert (server.chats[0]["max_completion_tokens"], server.chats[0]["seed"]) == (99, 0)


@openai_api
def test_a_cap_that_is_spent_on_reasoning_is_truncated(bench, server, small):
    server.reasoning_models = ["small"]
    bench.run(*small, "--max-tokens", 8)
    assert bench.statuses == ["truncated"]


@either_api
def test_thinking_is_kept_but_its_drafts_are_not_graded(bench, server, small):
    server.script = [Answer(fenced(RIGHT), thinking=fenced(WRONG))]
    bench.run(*small)
    assert bench.statuses == ["pass"]
    assert WRONG in bench.kept(bench.attempts[0], "answer.txt")


@openai_api
def test_thinking_is_kept_under_vllms_name_for_it_too(bench, server, small):
    server.script = [{"choices": [{"message": {"content": fenced(RIGHT), "reasoning": "Let me see."}}]}]
    bench.run(*small)
    assert "Let me see." in bench.kept(bench.attempts[0], "answer.txt")


def test_the_address_defaults_to_ollama_host(bench, server, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server.url.removeprefix("http://"))
    server.script = ["No."]
    bench.run("--model", "small")
    assert bench.statuses == ["extract-error"]


def test_one_warm_up_comes_first_and_a_repair_shows_its_code_but_never_the_tests(bench, server, small):
    bench.task("repair", "Mend double(n).", start=WRONG)
    server.script = ["No.", "No."]
    bench.run(*small)
    warm_up, fresh, repair = server.prompts
    assert warm_up == "Hello"
    assert fresh.startswith("Write double(n).")
    assert f"```python\n{WRONG}```" in repair
    assert "assert" not in fresh + repair


@either_api
@pytest.mark.parametrize(
    ("reply", "status", "reason"),
    [
        ("Multiply it by two.", "extract-error", "no python code block"),
        (Answer(f"```python\n{RIGHT}", "length", 50), "truncated", "--max-tokens"),
        (Answer("Let me think", "length", 7), "truncated", "the context's end"),
        (Refusal(400, "the input length exceeds the context length"), "error", "exceeds the context length"),
        (Refusal(500, "out of memory"), "error", "out of memory"),
        (b"<html>", "error", "malformed"),
        (HANG_UP, "error", "The server failed"),
    ],
    ids=["prose", "cap", "context", "long prompt", "crash", "not JSON", "hang-up"],
)
def test_an_unusable_answer_has_its_status_and_no_size_and_the_run_goes_on(
    bench, server, small, reply, status, reason
):
    server.script = [reply, "No."]
    bench.task("next").run(*small, "--max-tokens", 50)
    first, _ = bench.attempts
    assert (first.status, first.net_units, first.churn) == (status, None, None)
    assert reason in first.reason


def test_a_block_that_ended_before_the_cap_is_graded(bench, server, small):
    server.script = [Answer(fenced(RIGHT) + "This function wor", "length")]
    bench.run(*small)
    assert bench.statuses == ["pass"]


@either_api
def test_an_answer_that_trickles_times_out(bench, server, small):
    server.script = [TRICKLE]
    bench.run(*small, "--timeout", 1)
    assert bench.statuses == ["timeout"]


@openai_api
def test_a_prompt_that_the_server_cut_in_silence_is_an_error(bench, server, small):
    server.script = [Answer(fenced(RIGHT), prompt_tokens=512)]
    bench.task("double", "word " * 2000).run(*small)
    assert bench.statuses == ["error"]
    assert "to 512 tokens" in bench.attempts[0].reason


@either_api
def test_a_server_that_is_down_is_exit_2_and_no_result(bench, server, small):
    server.close()
    assert {"ollama": "ollama serve", "openai": "Start the server"}[server.api] in bench.refusal(*small)
    assert not bench.results.exists()


@either_api
def test_an_unknown_model_is_refused_before_any_other_is_run(bench, server, small):
    message = bench.refusal(*small, "--model", "huge")
    assert "no model `huge` (it has `small" in message
    assert {"ollama": "ollama pull huge", "openai": "Pass one of its names"}[server.api] in message
    assert not server.chats


@openai_api
def test_a_server_without_a_list_is_asked_which_model_answers(bench, server):
    server.lists_models = False
    assert "no model `huge` (it has `small`)" in bench.refusal("--model", "huge", "--url", server.url)


@either_api
@pytest.mark.parametrize(
    "fault", [HANG_UP, Refusal(503, "loading"), TRICKLE], ids=["dies", "is busy", "freezes"]
)
def test_a_server_that_stops_midway_is_exit_2_and_the_run_resumes(bench, server, small, fault, monkeypatch):
    def break_down():
        monkeypatch.setattr("reviewer.bench.solvers.model._LOOKUP_SECONDS", 1)
        server.broken = fault
        return fault

    server.script = ["No.", break_down, "No."]
    assert "then resumes" in bench.task("next").refusal(*small, "--timeout", 2)
    assert [attempt.task for attempt in bench.attempts] == ["double"]
    server.broken = None
    bench.run(*small, "--timeout", 2)
    assert [attempt.task for attempt in bench.attempts] == ["double", "next"]


@openai_api
@pytest.mark.parametrize(
    ("refusal", "remedy"),
    [
        (Refusal(401, "bad key"), "set OPENAI_API_KEY"),
        (Refusal(429, "slow down"), "or wait"),
        (Refusal(400, "temperature is not supported"), "Choose a chat model"),
    ],
)
def test_a_refusal_is_quoted_with_its_remedy(bench, server, small, refusal, remedy):
    server.broken = refusal
    message = bench.refusal(*small)
    assert refusal.message in message
    assert remedy in message


@pytest.mark.parametrize("url", ["ftp://127.0.0.1", "http://", "127.0.0.1:port", "http://[::1"])
def test_a_bad_address_is_refused(bench, url):
    assert "no HTTP address" in bench.refusal("--model", "small", "--url", url)


def test_the_openai_api_has_no_default_address(bench):
    assert "Add --url" in bench.refusal("--model", "small", "--api", "openai")


@pytest.mark.parametrize("client", ["ollama", "openai"])
def test_without_the_extra_a_model_is_refused_with_the_remedy(bench, small, monkeypatch, client):
    monkeypatch.setitem(sys.modules, client, None)
    assert "premerge-reviewer[bench]" in bench.refusal(*small)


def test_generated_code_sees_no_secrets(bench, server, small, monkeypatch):
    for name in ("OPENAI_API_KEY", "OLLAMA_API_KEY", "GITHUB_TOKEN", "ANY_NAME"):
        monkeypatch.setenv(name, "hunter2")
    server.script = [fenced("import os\nassert 'hunter2' not in str(os.environ)\n" + RIGHT)]
    bench.run(*small)
    assert bench.statuses == ["pass"]


@pytest.mark.parametrize("code", ["def double(n:\n", "x = '\0'\n"], ids=["syntax", "NUL"])
def test_code_that_is_no_python_fails_without_a_size(bench, server, small, code):
    server.script = [fenced(code)]
    bench.run(*small)
    assert [(attempt.status, attempt.net_units) for attempt in bench.attempts] == [("fail", None)]


@pytest.mark.parametrize(
    "words",
    [
        "the input length exceeds the context length",
        "request (302 tokens) exceeds the available context size",
    ],
)
def test_a_prompt_too_long_for_ollama_comes_with_the_remedy(bench, server, small, words):
    server.script = [Refusal(400, words)]
    bench.run(*small)
    assert "raise OLLAMA_CONTEXT_LENGTH" in bench.attempts[0].reason
