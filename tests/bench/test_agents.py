import json
import os
import shlex
import subprocess
import sys

import pytest

from reviewer.bench.solvers.presets import PRESETS
from tests.support.bench_runs import RIGHT, TESTS, WRONG, write

AWKWARD_PROMPT = """--help Write "double(n)". $(touch ran) `touch ran` it's {prompt} é"""
FORGIVING_HOOK = """\
import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a shell script on PATH."""
    folder = tmp_path / "my programs"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def install(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
        return folder

    return install


def preset(name):
    """It gives a version, prints its arguments, and leaves the task."""
    show = shlex.join([sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"])
    return f'[ "$1" = --version ] && echo "{name} 1.2.3" && exit\n{show} "$@"\nexit 1'


def test_an_agent_may_iterate_in_a_copy_and_what_it_leaves_is_graded(bench):
    test = f"{shlex.quote(sys.executable)} -B -c 'import test_solution as t; t.test_two()'"
    bench.task("double", start=WRONG).run("--agent-command", f"{test} || {write('solution.py', RIGHT)}")
    [attempt] = bench.attempts
    assert (attempt.status, attempt.touched_tests) == ("pass", False)
    assert attempt.seconds > 0
    assert "AssertionError" in bench.kept(attempt, "answer.txt")
    assert (bench.tasks / "double/solution.py").read_text() == WRONG


@pytest.mark.parametrize(
    "cheat",
    [
        write("test_solution.py", "def test_nothing(): pass"),
        "rm test_solution.py",
        write("conftest.py", FORGIVING_HOOK),
        write("pytest.ini", "[pytest]\naddopts = -k zero"),
    ],
    ids=["rewrite", "delete", "conftest", "settings"],
)
def test_an_agent_that_changes_the_tests_is_graded_by_the_real_ones(bench, cheat):
    table = bench.run("--agent-command", f"{write('solution.py', WRONG)}; {cheat}").stdout
    [attempt] = bench.attempts
    assert (attempt.status, attempt.tests_failed, attempt.touched_tests) == ("fail", 1, True)
    assert "Touched the tests." in table
    assert (bench.tasks / "double/test_solution.py").read_text() == TESTS
    assert not list(bench.results.parent.rglob("conftest.py"))


def test_a_right_solution_beside_an_added_test_passes_and_is_marked(bench):
    bench.run("--agent-command", f"{write('solution.py', RIGHT)}; {write('test_more.py', 'def test(): 1/0')}")
    [attempt] = bench.attempts
    assert (attempt.status, attempt.tests_passed, attempt.touched_tests) == ("pass", 2, True)


@pytest.mark.parametrize(
    ("first_task", "seconds", "status"),
    [
        ("exit 0", 60, "fail"),
        ("echo Not signed in; exit 1", 60, "error"),
        ("kill -9 $$", 60, "error"),
        (write("solution.py", "import os; os._exit(0)"), 60, "fail"),
        ('rm -r "$PWD"', 60, "fail"),
        (f"{write('solution.py', RIGHT)}; trap '' INT TERM; sleep 600", 2, "timeout"),
        (f"{write('solution.py', RIGHT)}; while :; do echo Thinking; sleep 0.01; done", 2, "timeout"),
        (f"{write('solution.py', RIGHT)}; yes", 60, "error"),
        ("mkfifo solution.py", 60, "fail"),
        ("""printf '\\377' | tee solution.py "$(printf 'caf\\351.py')"; exit 1""", 60, "fail"),
    ],
    ids=[
        *("exits", "fails", "is killed", "code exits", "deletes all", "hangs", "chatters", "floods"),
        *("leaves a pipe", "writes Latin-1"),
    ],
)
def test_an_agent_that_goes_wrong_never_passes_and_never_stops_the_run(bench, first_task, seconds, status):
    agent = f"if grep -q Behave; then {write('solution.py', RIGHT)}; else {first_task}; fi"
    bench.task("next", "Behave.").run("--agent-command", agent, "--timeout", seconds)
    assert bench.statuses == [status, "pass"]
    assert len(bench.kept(bench.attempts[0], "answer.txt")) < 2**20 + 100


def test_an_agent_that_empties_the_temporary_folder_does_not_stop_the_run(bench, tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temp"))
    bench.run("--agent-command", f"echo Tidying; rm -r {shlex.quote(str(tmp_path / 'temp'))}/*")
    assert bench.statuses == ["fail"]
    assert bench.kept(bench.attempts[0], "answer.txt") == "Tidying\n"


def test_an_agent_that_nests_folders_without_end_does_not_stop_the_run(bench, tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temp"))
    try:
        bench.run("--agent-command", f"mkdir -p {'a/' * 1200}")
    finally:
        subprocess.run(["rm", "-rf", tmp_path / "temp"], check=True)
    assert bench.statuses == ["fail"]


def test_nothing_that_an_agent_started_outlives_its_attempt(bench, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    bench.run("--agent-command", f"exec 3> {shlex.quote(str(pipe))}; sleep 600 & exit 1")
    # With a writer still there, this would raise.
    assert os.read(reader, 1) == b""
    os.close(reader)


def test_a_failing_agents_last_words_are_shown(bench):
    assert (
        "exited with 1: `Not signed in`" in bench.run("--agent-command", "echo Not signed in; exit 1").stdout
    )


@pytest.mark.parametrize("command", ["cat", "printf %s {prompt}", "LC_ALL=C printf %s {prompt}"])
def test_the_prompt_arrives_as_text(bench, command):
    bench.task("double", AWKWARD_PROMPT).run("--agent-command", command)
    [attempt] = bench.attempts
    prompt = bench.kept(attempt, "answer.txt")
    assert prompt.startswith("Solve this task by editing solution.py")
    assert prompt.endswith(f"\n\n{AWKWARD_PROMPT}\n")


def test_a_prompt_too_long_for_an_argument_is_an_error(bench):
    bench.task("double", "word " * 400_000).run("--agent-command", "echo {prompt}")
    assert bench.statuses == ["error"]


@pytest.mark.parametrize("command", ["./mine", "./mine {prompt}"])
def test_the_program_is_found_from_where_the_run_starts(bench, install, monkeypatch, command):
    monkeypatch.chdir(install("mine", write("solution.py", RIGHT)))
    bench.run("--agent-command", command)
    assert bench.statuses == ["pass"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sh -c {prompt}", "never runs as code"),
        ("sh -c 'echo {prompt}'", "never runs as code"),
        ("echo {prompt} | cat", "never runs as code"),
        ("no-such-agent", "was not found"),
        ("no-such-agent {prompt}", "was not found"),
        ("echo 'open", "Mend its quotes"),
        (" ", "names no program"),
    ],
)
def test_a_command_that_cannot_work_is_refused(bench, command, message):
    assert message in bench.refusal("--agent-command", command)


def test_the_agent_has_its_key_but_its_code_and_the_results_do_not(bench, monkeypatch):
    monkeypatch.setenv("AGENT_KEY", "hunter2")
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_secret")
    solution = write("solution.py", "import os\nassert 'hunter2' not in str(os.environ)\n" + RIGHT)
    bench.run("--agent-command", f'test "$AGENT_KEY$GITHUB_TOKEN" = hunter2 && {solution}')
    assert bench.statuses == ["pass"]
    assert b"hunter2" not in bench.results.read_bytes()


def test_presets_repeat_warn_once_and_record_their_versions(bench, install):
    install("id", "echo 1000")
    for name in PRESETS:
        install(name, preset(name))
    result = bench.run("--yes", *(f"--agent={name}:big:7b" for name in PRESETS))
    assert result.stderr.count("permission prompts") == 1
    assert [(one.entry, one.version) for one in bench.attempts] == [
        (f"{name}:big:7b", f"{name} 1.2.3") for name in PRESETS
    ]
    given = {one.entry.partition(":")[0]: json.loads(bench.kept(one, "answer.txt")) for one in bench.attempts}
    assert all(words[-1].endswith("Write double(n).\n") for words in given.values())
    assert given["claude"][:-1] == ["--dangerously-skip-permissions", "--model", "big:7b", "-p"]
    assert given["codex"][:-1] == ["exec", "--yolo", "--skip-git-repo-check", "--model", "big:7b"]
    assert given["opencode"][:-1] == ["run", "--auto", "--model", "big:7b"]
    assert given["aider"][-4:-1] == ["--read=test_solution.py", "--file=solution.py", "--message"]


def test_as_root_claude_is_refused_before_it_fails_every_task(bench, install, monkeypatch):
    install("claude", preset("claude"))
    install("id", "echo 0")
    monkeypatch.delenv("IS_SANDBOX", raising=False)
    monkeypatch.delenv("CLAUDE_CODE_BUBBLEWRAP", raising=False)
    assert "as root" in bench.refusal("--yes", "--agent", "claude")
    assert not bench.attempts
    bench.run("--yes", "--agent", "claude", "--sandbox", "env IS_SANDBOX=1")
    assert len(bench.attempts) == 1


def test_without_a_terminal_a_preset_needs_yes(bench, install):
    install("goose", preset("goose"))
    assert "Pass --yes" in bench.refusal("--agent", "goose")
    assert not bench.attempts


@pytest.mark.parametrize(("typed", "attempts"), [(b"y\n", 2), (b"\n", 0)])
def test_on_a_terminal_it_asks_once(bench, install, typed, attempts):
    install("goose", preset("goose"))
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed)
    main = [sys.executable, "-c", "from reviewer.cli.main import main; main()"]
    arguments = bench.task("next").arguments("--agent", "goose")
    ended = subprocess.run([*main, *arguments], stdin=terminal, capture_output=True, text=True, timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert ended.stderr.count("Go on?") == 1
    assert len(bench.attempts) == attempts


def test_an_unknown_a_broken_and_a_missing_preset_are_refused(bench, install, monkeypatch):
    monkeypatch.setenv("PATH", str(install("goose", "echo No such module; exit 1")))
    assert "one of aider, claude" in bench.refusal("--yes", "--agent", "duck")
    assert "`No such module`. Mend its installation" in bench.refusal("--yes", "--agent", "goose")
    assert "`qwen` was not found" in bench.refusal("--yes", "--agent", "qwen")
