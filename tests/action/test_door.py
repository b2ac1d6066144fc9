import json
import sys

import pytest

from reviewer.git.command import GitFailed
from reviewer.git.repository import Repository
from reviewer.github.credentials import git_environ
from reviewer.github.location import locate
from reviewer.report.comment_state import header
from tests.support.git_server import basic
from tests.support.repository import Repo
from tests.support.workflow import FAILING, MISSPELT, PASSING


def test_without_an_ai_mark_there_is_only_a_summary_until_the_label_asks(project):
    ended = project.open(message="By hand").run(report=PASSING)
    assert "Nothing found" in ended.summary
    assert (project.comments, ended.annotations) == ([], [])
    project.hosted.call("POST", f"/issues/{project.number}/labels", {"labels": ["ai-review"]})
    project.run(report=PASSING)
    assert len(project.comments) == 1


def test_only_ai_can_be_switched_off(project):
    project.open(message="By hand").run(report=PASSING, only_ai="false")
    assert len(project.comments) == 1


def test_a_draft_gets_no_comment(project):
    assert "is a draft" in project.open(draft=True).run(report=FAILING).log
    assert not project.comments


def test_comment_on_holds_back_a_new_comment_but_not_an_update(project):
    project.repo.commit({"reviewer.toml": 'comment_on = "blocked"\n'})
    project.open().run(report=PASSING)
    assert not project.comments
    project.run(report=FAILING)
    project.run(report=PASSING)
    assert ["Nothing found" in comment for comment in project.comments] == [True]


def test_comment_on_items_posts_only_when_there_is_something_to_check(project):
    project.repo.commit({"reviewer.toml": 'comment_on = "items"\n'})
    assert "there is nothing to check" in project.open().run(report=PASSING).log
    assert not project.comments
    project.push({"debug_calc.py": "print(1)\n"})
    project.run(report=PASSING)
    assert ["1 thing to check" in comment for comment in project.comments] == [True]


def test_the_read_only_token_of_a_fork_or_dependabot_does_not_fail_the_job(project, proxy):
    proxy.fail("POST", "/comments", 403, "Resource not accessible by integration")
    ended = project.open(MISSPELT).run(report=PASSING)
    assert (ended.code, project.comments) == (0, [])
    assert "1 thing to check" in ended.summary
    assert "job summary only" in ended.log
    assert ended.annotations


def test_summary_and_outputs_survive_a_failure_to_comment(project, proxy):
    proxy.fail("POST", "/comments", 422)
    ended = project.open().run(report=PASSING)
    assert (ended.code, ended.outputs["verdict"]) == (2, "standard-review")
    assert "Nothing found" in ended.summary


def test_another_bots_comment_silences_us_and_a_persons_does_not(project, emulator):
    marked = header(project.open().head)
    project.hosted.add_comment(project.number, marked)
    project.hosted.add_comment(project.number, marked, token=emulator.installation_token("review-app"))
    ended = project.run(report=PASSING)
    assert (project.comments, ended.annotations) == ([marked, marked], [])
    assert "Nothing found" in ended.summary

    project.hosted.call("DELETE", f"/issues/comments/{project.hosted.comments(project.number)[1]['id']}")
    project.run(report=PASSING)
    assert "Nothing found" in project.comments[1]


def test_the_tests_see_no_token(project, tmp_path):
    dump = tmp_path / "environment"
    project.open().run(test_command=f"env > '{dump}'")
    seen = dump.read_text()
    assert "GITHUB_JOB=test" in seen
    assert not [secret for secret in (project.token, basic(project.token), "GITHUB_OUTPUT") if secret in seen]


def test_git_sends_the_token_to_our_github_alone(project):
    project.open()
    repository = Repository.open(project.checkout().path)
    elsewhere = locate(
        None, project.environ() | {"GITHUB_SERVER_URL": project.hosted.environ()["GITHUB_API_URL"]}
    )
    repository.fetch_environ = git_environ(elsewhere, project.token, {})
    with pytest.raises(GitFailed):
        repository.git("ls-remote", "origin")
    assert project.server.logins[-1] == []


def test_without_pytest_githubs_checks_count_and_the_comment_says_what_to_add(project, tmp_path):
    bare = tmp_path / "python"
    bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)
    project.open().hosted.add_check(project.head, "unit tests", "success")
    own = project.hosted.add_check(project.head, "test review", None)
    ended = project.run(python=str(bare), check_run=str(own["id"]))
    assert ended.report["tests"]["status"] == "passed"
    assert "give it `junit` or `test-command`" in project.comments[0]


def test_text_from_the_change_makes_no_workflow_command(project):
    hostile = "x\n::add-mask::a%0A,b ##[error]c"
    project.open({f"{hostile}.py": MISSPELT["double.py"]})
    failing = FAILING.replace("1 is not 2", "##[error]boom&#13;::stop-commands::x")
    runs = [project.run(report=PASSING), project.run(report=failing), project.run(junit="##[error]x")]
    assert "%3A%3Aadd-mask%3A%3Aa%250A%2Cb" in runs[0].annotations[0]
    for line in "".join(ended.log for ended in runs).splitlines():
        assert line.startswith(("reviewer: ", "::notice title=", "::warning title=", "::error title="))
        assert "##[" not in line


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"only_ai": "maybe"}, "true, false"),
        ({"fail_on": "red"}, "blocked, close-review, never"),
        ({"run_tests": "false", "test_command": "make"}, "contradicts"),
    ],
)
def test_a_bad_input_is_named_with_its_remedy(project, inputs, words):
    ended = project.run(event={"pull_request": {}}, clone=project.repo, **inputs)
    assert ended.code == 2
    assert words in ended.log


def test_a_missing_checkout_or_right_is_named(project, tmp_path):
    clone = project.open().checkout()
    assert "Run actions/checkout first" in project.run(clone=Repo(tmp_path)).log
    project.server.tokens = set()
    assert "`contents: read`" in project.run(clone=clone).log


def leg(project, python, report):
    return project.run(report=report, matrix=json.dumps({"python": python}))


def test_a_passing_job_hides_no_failing_one_until_that_passes_too(project):
    assert leg(project.open(), "3.11", FAILING).code == 1
    assert leg(project, "3.12", PASSING).code == 0
    [comment] = project.comments
    assert "### Blocked" in comment
    assert "**Failing job**: `test (3.11)`" in comment
    assert "test_one" in comment

    leg(project, "3.11", PASSING)
    [comment] = project.comments
    assert "### Nothing found" in comment


def test_a_new_commit_forgets_the_jobs_of_the_last(project):
    leg(project.open(), "3.11", FAILING)
    project.push({"more.py": "x = 1\n"})
    leg(project, "3.12", PASSING)
    assert ["### Nothing found" in comment for comment in project.comments] == [True]


def test_a_job_that_wrote_no_report_leaves_the_tests_unconfirmed(project):
    ended = project.open().run(junit="missing.xml")
    assert ended.code == 2
    assert "no JUnit report at `missing.xml`" in ended.log
    leg(project, "3.12", PASSING)
    assert "Tests are unconfirmed" in project.comments[0]


@pytest.mark.parametrize("job_status", ["failure", "cancelled"])
def test_a_green_report_from_a_job_that_broke_is_unconfirmed(project, job_status):
    tests = project.open().run(report=PASSING, job_status=job_status).report["tests"]
    assert tests["status"] == "unconfirmed"
    assert "an earlier step of the job failed" in tests["reason"]


def test_our_own_run_stands_in_a_job_that_broke(project):
    assert project.open().run(test_command="true", job_status="failure").report["tests"]["status"] == "passed"


def test_the_jobs_coverage_report_shows_lines_never_run(project, tmp_path):
    report = tmp_path / "lcov.info"
    report.write_text("SF:double.py\nDA:1,1\nDA:2,0\nend_of_record\n")
    project.open().run(report=PASSING, coverage=str(report))
    assert "No test ran 1 changed statement in `double` (line 2)" in project.comments[0]
