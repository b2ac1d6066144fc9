"""What a maintainer sees on GitHub."""

import json

import pytest

from tests.support.emulator_server import OWNER, VISITOR
from tests.support.waiting import wait_for
from tests.support.workflow import DOUBLE, PASSING, START

SKIPPED = {"test_calc.py": START["test_calc.py"].replace("\ndef", "import pytest\n\n@pytest.mark.skip\ndef")}


def annotations(project):
    return project.hosted.call("GET", f"/check-runs/{project.check['id']}/annotations")["check_annotations"]


def test_opening_gives_one_comment_and_one_check_and_a_push_updates_both(project):
    project.open().settle()
    assert project.head[:7] in project.comment
    assert "double" in project.check["output"]["summary"]
    (first,) = project.hosted.comments(project.number)

    project.push({"triple.py": "def triple(x):\n    return x * 3\n"}).settle()
    assert project.head[:7] in project.comment
    assert project.hosted.comments(project.number)[0]["id"] == first["id"]
    assert "triple" in project.check["output"]["summary"]
    assert project.check["status"] == "completed"


def test_the_comment_follows_the_tests_as_they_finish(project):
    project.open()
    run = project.hosted.add_check(project.head, "tests", None)
    project.settle()
    assert "still running" in project.comment
    assert project.check["conclusion"] == "neutral"

    done = {"status": "completed", "conclusion": "success"}
    project.hosted.call("PATCH", f"/check-runs/{run['id']}", done, token=project.token)
    project.settle()
    assert "still running" not in project.comment
    assert project.check["conclusion"] == "success"

    project.hosted.add_status(project.head, "ci/tests", "failure")
    project.announce("status", sha=project.head).settle()
    assert "Blocked" in project.comment
    assert project.check["conclusion"] == "failure"


def test_no_code_of_a_fork_runs_and_its_settings_do_not_count(project, tmp_path):
    trace = tmp_path / "ran"
    script = f"open({str(trace)!r}, 'w')\n"
    settings = '[checks]\ntest-skipped = "off"\n'
    files = dict.fromkeys(["conftest.py", "sitecustomize.py", "msgspec.py", "setup.py"], script)
    project.open({**files, **SKIPPED, "reviewer.toml": settings}, fork=True).settle()
    assert "test_one" in project.comment
    assert "test_calc.py" in [note["path"] for note in annotations(project)]
    assert not trace.exists()


def test_a_rerun_reviews_again_and_repeats_no_annotation(project, proxy):
    project.open(SKIPPED).settle()
    before, writes = annotations(project), len(proxy.writes)
    project.announce("check_run", "rerequested", check_run={"name": "reviewer", "head_sha": project.head})
    project.settle()
    assert proxy.writes[writes:] == ["PATCH"]
    assert annotations(project) == before != []


def test_a_redelivery_does_no_second_review(project, proxy):
    project.open().settle()
    asked = len(proxy.requests)
    project.webhooks.waiting += project.webhooks.sent
    project.settle()
    assert len(proxy.requests) == asked


def test_an_event_that_changes_nothing_writes_nothing(project, proxy):
    project.open().settle()
    writes = len(proxy.writes)
    project.hosted.add_check(project.head, "lint", "success")
    project.settle()
    assert len(proxy.writes) == writes


def test_late_deliveries_of_older_pushes_leave_the_newest_commit(project):
    project.open()
    older = [project.head, project.push({"a.py": "a = 1\n"}).head]
    project.push({"b.py": "b = 1\n"})
    project.webhooks.waiting.reverse()
    project.settle()
    assert project.head[:7] in project.comment
    assert [project.checks(commit) for commit in older] == [[], []]


def test_a_force_push_back_to_a_reviewed_commit_brings_its_comment_back(project, proxy):
    first = project.open().settle().head
    second = project.push({"triple.py": "def triple(x):\n    return x * 3\n"}).settle().head
    project.hosted.push(project.repo.path, "feature", first)
    pull = {"number": project.number}

    def queue_the_push_behind_another_job():
        project.delivery("pull_request", "edited", pull_request=pull).send(project.app.url)
        project.delivery("pull_request", "synchronize", pull_request=pull, before=second).send(
            project.app.url
        )

    proxy.before("GET", r"/pulls/\d+$", queue_the_push_behind_another_job)
    project.announce("pull_request", "edited", pull_request=pull).settle()
    assert first[:7] in project.comment
    assert "triple" not in project.comment


@pytest.mark.parametrize(
    ("options", "reason"), [({"draft": True}, "is a draft"), ({"message": "Add double"}, "no AI mark")]
)
def test_a_draft_or_a_persons_change_gets_a_neutral_check_alone(project, options, reason):
    project.open(SKIPPED, **options).settle()
    assert project.comments == []
    assert project.check["conclusion"] == "neutral"
    assert reason in project.check["output"]["summary"]
    assert annotations(project) == []


def test_a_label_asks_for_the_comment(project):
    project.open(message="Add double").settle()
    project.hosted.call("POST", f"/issues/{project.number}/labels", {"labels": ["ai-review"]})
    project.announce("pull_request", "labeled", pull_request={"number": project.number}).settle()
    assert project.head[:7] in project.comment


def test_comment_on_holds(project):
    project.repo.commit({"reviewer.toml": 'comment_on = "close-review"\n'})
    project.open().settle()
    assert project.comments == []
    project.push(SKIPPED).settle()
    assert "Close review" in project.comment


def test_only_someone_with_write_access_can_ask(project):
    def say(login, body):
        # The emulator's own deliveries do not say that the issue is a pull request.
        issue, comment = (
            {"number": project.number, "pull_request": {}},
            {"body": body, "user": {"login": login}},
        )
        return project.announce("issue_comment", "created", issue=issue, comment=comment).settle()

    project.open(message="Add double").settle()
    assert say(VISITOR, "/review").comments == []
    assert say(OWNER, "Please /review it").comments == []
    assert project.head[:7] in say(OWNER, "/review\r\n").comment


def test_a_new_base_is_reviewed_again(project):
    project.open()
    project.repo.git("branch", "stacked", "feature")
    project.push({"triple.py": "def triple(x):\n    return x * 3\n"}).settle()
    assert "double" in project.comment
    project.hosted.push(project.repo.path, "stacked")
    project.publish()
    project.hosted.call("PATCH", f"/pulls/{project.number}", {"base": "stacked"})
    project.announce("pull_request", "edited", pull_request={"number": project.number})
    assert "double" not in project.settle().comment


def test_a_merge_group_gets_a_check_that_follows_its_tests(project):
    project.repo.branch("queue")
    project.head = project.repo.commit(DOUBLE, "Add double\n\nCo-Authored-By: Claude <noreply@anthropic.com>")
    project.publish()
    project.hosted.push(project.repo.path, "queue")
    group = {"base_sha": project.start, "head_sha": project.head}
    project.announce("merge_group", "checks_requested", merge_group=group).settle()
    assert project.check["conclusion"] == "neutral"
    project.hosted.add_check(project.head, "tests", "failure")
    assert project.settle().check["conclusion"] == "failure"


def test_the_action_keeps_a_comment_that_it_made_first(project):
    project.open().run(report=PASSING)
    by_action = project.comment
    assert project.settle().comment == by_action
    assert project.check["status"] == "completed"


def test_the_app_keeps_a_comment_that_it_made_first(project):
    by_app = project.open().settle().comment
    assert "double" in project.run(report=PASSING).summary
    assert project.comment == by_app


def test_broken_settings_end_as_a_neutral_check_that_says_why(project):
    project.repo.commit({"reviewer.toml": "colour = 1\n"})
    project.open().settle()
    assert (project.check["conclusion"], project.comments) == ("neutral", [])
    assert "colour" in project.check["output"]["summary"]


def test_a_missing_benchmark_is_listed_as_not_done(project):
    project.repo.commit({"reviewer.toml": 'baseline = "results.jsonl"\n'})
    assert "Not done: comparing with the benchmark" in project.open().settle().comment


def test_tokens_are_scoped_and_stored_nowhere(project, proxy):
    project.open().settle()
    (minted,) = [request for request in proxy.requests if request.path.endswith("/access_tokens")]
    assert json.loads(minted.body) == {"repository_ids": [project.hosted.id]}
    token = proxy.requests[-1].token
    assert token.startswith("ghs_")
    kept = b"".join(file.read_bytes() for file in project.app.data.rglob("*") if file.is_file())
    assert token.encode() not in kept + project.app.log.encode()
    assert b"extraheader" not in kept.lower()
    assert f"delivery={project.webhooks.sent[0].guid} pull" in project.app.log


@pytest.mark.parametrize("event", ["installation", "installation_repositories"])
def test_uninstalling_removes_the_mirror(project, event):
    assert project.open().settle().mirror.is_dir()
    action = "deleted" if event == "installation" else "removed"
    project.announce(event, action, repositories_removed=[{"id": project.hosted.id}]).settle()
    wait_for(lambda: not project.mirror.exists())
