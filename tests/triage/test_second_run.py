"""A second run reviews only the heads that moved, and gives what a first run would."""

import shutil
import sys

import pytest

from reviewer import pipeline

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
    flags = ("--run-tests", "--python", sys.executable)
    run()
    first, _ = run(*flags)
    assert [row["tests"] for row in first["changes"]] == ["passed", "failed"]
    assert run(*flags) == (first, [])


def test_a_damaged_entry_costs_only_its_review(project, run):
    first, _ = run()
    entry = next((project.path / ".git/reviewer/triage-1").iterdir())
    entry.write_bytes(entry.read_bytes()[:100])
    second, reviewed = run()
    assert (second, len(reviewed)) == (first, 1)


def test_the_page_shows_history_on_a_second_run_too(project):
    first = project.cli("triage", "--all", "--format=html").stdout
    assert project.cli("triage", "--all", "--format=html").stdout == first
