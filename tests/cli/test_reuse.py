"""The same change reviewed again, by the command and by the pre-push hook."""

import json
import sys

import pytest
from msgspec.structs import replace

from reviewer import pipeline
from reviewer.findings.incomplete import describe_crash
from reviewer.model.results import Incomplete
from tests.support.pushing import Pusher

REUSED = "These results are reused"
# It passes while the file that SERVICE names is there.
CHECK = 'echo run >> "$RUNS"\ntest -e "$SERVICE"\n'


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Pusher.create(tmp_path / "project").start()
    project.service = tmp_path / "service"
    project.service.touch()
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setenv("SERVICE", str(project.service))
    monkeypatch.setenv("RUNS", str(project.log))
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    project.commit({"check.sh": CHECK, ".gitignore": "*.so\n"})
    project.publish("main")
    project.branch()
    project.commit({"calc.py": "a = 2\n"})
    return project


def said(project, *flags):
    return " ".join(project.cli("review", *flags).stdout.split())


def test_every_format_reuses_the_review_and_says_so(project, monkeypatch):
    first = project.json("review")
    page = said(project, "--fresh", "--format=html")
    assert project.runs == 2
    assert REUSED not in page

    monkeypatch.setattr(pipeline, "read_and_test", None)
    for form in ("text", "markdown", "sarif", "html", "json"):
        shown = said(project, "--format", form)
        assert REUSED in shown
        assert "reviewer review --fresh" in shown
    again = json.loads(shown)
    assert {**again, "tests": None} == {**first, "tests": None}
    assert said(project, "--format=html").endswith(page.partition("<h2>The change")[2])

    project.git("branch", "-m", "claude/feature")
    project.write({"calc.py": "a = 3\n"})
    renamed = project.json("review")
    assert renamed["authorship"]["ai"]
    assert renamed["notes"][0].startswith("Uncommitted changes are not part")


def test_whatever_may_change_a_result_has_it_made_anew(project, monkeypatch):
    said(project)
    project.git("commit", "-q", "--amend", "-m", "Reworded")
    reworded = said(project)
    assert (REUSED in reworded, "that run is reused" in reworded, project.runs) == (False, True, 1)
    assert REUSED not in said(project, "--no-history")
    assert "Tests were not run" in said(project, "--no-tests")

    monkeypatch.setenv("OLDPWD", "/elsewhere")
    assert REUSED in said(project)
    monkeypatch.setenv("RUN_SLOW_TESTS", "1")
    assert "reused" not in said(project)
    project.write({"speedups.so": "built"})
    assert "reused" not in said(project)
    for entry in project.path.glob(".git/reviewer/*/*"):
        entry.write_bytes(entry.read_bytes()[:-1])
    assert "reused" not in said(project)
    assert project.runs == 4

    monkeypatch.setattr("reviewer.git.cache.time.time", lambda: 2**33)
    assert "reused" not in said(project)


def test_a_job_the_api_and_a_command_given_by_name_always_run_the_tests(project, monkeypatch):
    said(project)
    project.review()
    said(project, "--test-command", "sh check.sh")
    monkeypatch.setenv("CI", "true")
    said(project)
    assert project.runs == 4


def test_a_failure_is_not_kept_and_takes_back_a_pass(project):
    said(project)
    project.service.unlink()
    assert project.review().tests.status != "passed"
    assert project.json("review")["tests"]["status"] != "passed"
    project.service.touch()
    tests = project.json("review")["tests"]
    assert (tests["status"], tests["notes"]) == ("passed", [])


def test_a_review_with_a_crash_in_it_is_not_kept(project, monkeypatch):
    finish = pipeline.finish_review
    crash = Incomplete(what="a check", why=describe_crash(ValueError()))
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "finish_review", lambda *given: replace(finish(*given), incomplete=(crash,)))
        assert "bug in reviewer" in said(project, "--no-tests")
    assert REUSED not in said(project, "--no-tests")
    assert REUSED in said(project, "--no-tests")


def test_a_push_lends_only_its_run_and_a_full_review_serves_a_push(project):
    test = (
        "import calc, os\n"
        "def test_f(): assert calc.f(1)\n"
        "def test_count(): print('run', file=open(os.environ['RUNS'], 'a'))\n"
    )
    project.commit({"reviewer.toml": "mutation = false", "calc.py": "def f(a): return 1", "test_a.py": test})
    project.publish("feature:main")
    project.commit({"calc.py": "def f(a):\n    if a:\n        return 1\n    print(a)\n    return a * 2\n"})
    project.door("install")
    assert "2 tests pass" in project.push("feature").stdout
    assert project.runs == 1

    full = project.json("review")
    assert "untested-change" in [finding["check"] for finding in full["findings"]]
    assert "that run is reused" in full["tests"]["notes"][-1]

    project.git("commit", "-q", "--amend", "-m", "No push has seen this commit")
    said(project)
    assert REUSED in " ".join(project.push("feature:other").stdout.split())
    assert project.runs == 1
