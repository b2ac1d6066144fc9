"""A second run reviews only the heads that moved, and gives what a first run would."""

import shutil
import sys
import time

import pytest

from reviewer import pipeline

WITH_TESTS = ("--run-tests", "--python", sys.executable)
TEST = "import calc\n\n\ndef test_value():\n    assert calc.VALUE == 1\n"


@pytest.fixture
def project(repo):
    repo.commit({"calc.py": "VALUE = 1\n", "test_calc.py": TEST})
    repo.history([2] * 25)
    for name, files in {"one": {"one.py": "a = 1\n"}, "two": {"calc.py": "VALUE = 2\n"}}.items():
        repo.branch(name, "main")
        repo.commit(files)
    repo.git("checkout", "-q", "main")
    return repo


@pytest.fixture
def run(project, monkeypatch):
    """Return the report, and the branches that were reviewed for it."""
    reviewed = []
    review = pipeline.review

    def recording(request):
        reviewed.append(request.branch)
        return review(request)

    def run(*flags):
        reviewed.clear()
        return project.json("triage", "--all", *flags), sorted(reviewed)

    monkeypatch.setattr(pipeline, "review", recording)
    return run


def test_only_a_head_that_moved_is_reviewed_again(project, run):
    first, reviewed = run()
    assert reviewed == ["one", "two"]
    assert run() == (first, [])
    project.git("checkout", "-q", "two")
    project.commit({"more.py": "b = 1\n"})
    assert run()[1] == ["two"]


def test_a_base_that_moved_costs_no_review_and_changes_the_marks(project, run):
    run()
    project.commit({"calc.py": "VALUE = 3\n"})
    second, reviewed = run()
    assert reviewed == []
    assert [row["conflicts"] for row in second["changes"]] == [False, True]
    shutil.rmtree(project.path / ".git/reviewer")
    assert run() == (second, ["one", "two"])


def test_other_settings_or_flags_are_not_answered_from_memory(project, run):
    run()
    assert run("--no-history")[0]["changes"][0]["review"]["baselines"] == []
    project.write({"reviewer.toml": '[checks]\nunused-code = "off"\n'})
    assert run()[1] == ["one", "two"]


def test_tests_are_run_once_for_each_head(run):
    run()
    first, _ = run(*WITH_TESTS)
    assert [row["tests"] for row in first["changes"]] == ["passed", "failed"]
    assert first["notes"] == []
    second, reviewed = run(*WITH_TESTS)
    assert (second["changes"], reviewed) == (first["changes"], [])
    assert "The test results of 2 changes are reused" in second["notes"][0]
    third, reviewed = run(*WITH_TESTS, "--fresh")
    assert (third["notes"], reviewed) == ([], ["one", "two"])


def test_tests_run_again_with_another_variable_or_copied_file(project, monkeypatch):
    test = "import os\n\ndef test_mode():\n    assert open('mode').read() == os.environ['MODE']\n"
    project.branch("mode", "main")
    project.commit({"test_mode.py": test, ".gitignore": "mode\n", "reviewer.toml": 'copy = ["mode"]\n'})

    def status():
        return project.json("triage", "mode", *WITH_TESTS)["changes"][0]["tests"]

    project.write({"mode": "on"})
    monkeypatch.setenv("MODE", "on")
    assert status() == "passed"
    monkeypatch.setenv("MODE", "off")
    assert status() == "failed"
    project.write({"mode": "off"})
    assert status() == "passed"


def test_a_moving_base_does_not_keep_test_results_beyond_a_day(project, run, monkeypatch):
    run(*WITH_TESTS)
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 20 * 3600)
    project.commit({"other.py": "c = 1\n"})
    report, reviewed = run(*WITH_TESTS)
    assert reviewed == []
    assert "are reused" in report["notes"][0]
    monkeypatch.setattr(time, "time", lambda: now() + 25 * 3600)
    assert run(*WITH_TESTS)[1] == ["one", "two"]


def test_a_damaged_entry_costs_only_its_review(project, run):
    first, _ = run()
    entry = next((project.path / ".git/reviewer/triage-1").iterdir())
    entry.write_bytes(entry.read_bytes()[:100])
    second, reviewed = run()
    assert (second, len(reviewed)) == (first, 1)


def test_the_page_shows_history_on_a_second_run_too(project):
    first = project.cli("triage", "--all", "--format=html").stdout
    assert project.cli("triage", "--all", "--format=html").stdout == first
