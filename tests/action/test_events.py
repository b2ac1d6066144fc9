from copy import deepcopy

import pytest

from tests.support.workflow import BY_AI, DOUBLE, MISSPELT, PASSING

LEAVES_A_TRACE = "import pathlib\npathlib.Path({!r}).touch()\n"


@pytest.mark.parametrize("persist", [True, False])
def test_a_shallow_merge_checkout_gives_the_real_head_and_merge_base(project, persist):
    project.open()
    project.repo.history([1] * 250)
    project.refresh()
    clone = project.checkout(persist=persist)
    config = (clone.path / ".git/config").read_text()

    ended = project.run(clone=clone)

    assert ended.code == 0, ended.log
    report = ended.report
    assert (report["base_commit"], report["head_commit"]) == (project.start, project.head)
    assert [file["path"] for file in report["files"]] == ["double.py"]
    assert ended.outputs["verdict"] == "standard-review"
    assert int(ended.outputs["net-units"]) == int(ended.outputs["churn"]) == report["files"][0]["churn"] > 0
    assert "1 test passes" in ended.summary
    assert ["1 test passes" in comment for comment in project.comments] == [True]
    assert ended.annotations == []
    assert (clone.path / ".git/config").read_text() == config
    assert not clone.git("for-each-ref")


def test_a_complete_clone_stays_complete(project):
    project.open().repo.history([1] * 110)
    clone = project.checkout("main", depth=())
    project.refresh()
    assert project.run(clone=clone, report=PASSING).report["base_commit"] == project.start
    assert clone.git("rev-parse", "--is-shallow-repository") == "false"


def test_a_shallow_checkout_is_deepened_for_the_baseline(project):
    project.repo.history([1] * 130)
    project.repo.branch()
    event = {"ref": "refs/heads/feature", "before": "0" * 40, "after": project.repo.commit(DOUBLE)}
    event["repository"] = {"default_branch": "main"}
    project.publish()
    ended = project.run("push", event, clone=project.checkout("feature"), report=PASSING)
    assert ended.report["baselines"][0]["samples"] == 130


def test_a_run_after_the_merge_still_sees_the_change(project):
    project.open()
    project.repo.git("merge", "-q", "feature")
    project.publish()
    assert project.run(report=PASSING).report["base_commit"] == project.start


def test_settings_are_those_at_the_tip_of_the_base_branch(project):
    project.open({**DOUBLE, "pyproject.toml": '[tool.reviewer]\ntest_command = "true"\nfail_on = "never"\n'})
    project.repo.commit({"reviewer.toml": 'test_command = "exit 1"\n'})
    project.refresh()
    ended = project.run()
    assert (ended.code, ended.outputs["verdict"]) == (1, "blocked")


def test_a_merge_group_is_reviewed_from_its_own_base(project):
    project.repo.branch("queue")
    base, head = project.repo.commit({"ahead.py": "x = 1\n"}), project.repo.commit(DOUBLE)
    project.publish()
    event = {"merge_group": {"base_ref": "refs/heads/main", "base_sha": base, "head_sha": head}}
    ended = project.run("merge_group", event, clone=project.checkout("queue"), report=PASSING)
    assert (ended.code, ended.report["base_commit"]) == (0, base)


@pytest.mark.parametrize(("branch", "paths"), [("main", ["double.py"]), ("topic", ["double.py", "early.py"])])
def test_a_push_is_reviewed_against_the_default_branch_or_its_last_state(project, proxy, branch, paths):
    project.repo.git("checkout", "-qB", branch)
    before, after = project.repo.commit({"early.py": "x = 1\n"}), project.repo.commit(MISSPELT, BY_AI)
    project.publish()
    event = {"ref": f"refs/heads/{branch}", "before": before, "after": after}
    event["repository"] = {"default_branch": "main"}
    ended = project.run("push", event, clone=project.checkout(branch), report=PASSING)
    assert [file["path"] for file in ended.report["files"]] == paths
    assert "file=double.py,line=2" in ended.annotations[0]
    assert not proxy.writes


@pytest.mark.parametrize(
    ("name", "event"),
    [
        ("push", {"ref": "refs/tags/v1"}),
        ("push", {"ref": "refs/heads/old", "deleted": True}),
        ("push", {"ref": "refs/heads/main", "before": "0" * 40, "repository": {"default_branch": "main"}}),
        ("schedule", {"schedule": "0 0 * * *"}),
        ("workflow_run", {"workflow_run": {"event": "push"}}),
    ],
)
def test_an_event_without_a_change_passes(project, name, event):
    ended = project.run(name, event, clone=project.repo)
    assert (ended.code, ended.outputs) == (0, {})
    assert "Nothing to review" in ended.log


@pytest.mark.parametrize("name", ["pull_request_target", "workflow_run"])
def test_privileged_events_read_checks_and_run_nothing(project, tmp_path, name):
    trace = tmp_path / "ran"
    project.repo.commit({"reviewer.toml": 'test_command = "python conftest.py"\n'})
    project.open({**DOUBLE, "conftest.py": LEAVES_A_TRACE.format(str(trace))}, fork=True)
    project.hosted.add_check(project.head, "tests", "success")
    event = project.finished_run() if name == "workflow_run" else project.event

    ended = project.run(name, event, clone=project.checkout("main"))

    assert ended.code == 0, ended.log
    assert ["Tests pass" in comment for comment in project.comments] == [True]
    for given in ({"test_command": "python conftest.py"}, {"report": PASSING}):
        refused = project.run(name, event, **given)
        assert refused.code == 2
        assert "no tests are run" in refused.log
    assert not trace.exists()


@pytest.mark.parametrize("other", [{"head_sha": "1" * 40}, {"head_repository": {"full_name": "visitor/x"}}])
def test_a_finished_run_must_match_the_pull_requests_commit_and_repository(project, other):
    project.open(fork=True)
    assert "Nothing to review" in project.run("workflow_run", project.finished_run(**other)).log
    assert not project.comments


def test_a_slow_run_whose_commit_was_force_pushed_away_leaves_the_comment_alone(project):
    old = project.open().head
    clone, event = project.checkout(), deepcopy(project.event)
    project.repo.git("branch", "-f", "feature", "main")
    project.push({"other.py": "x = 1\n"})
    project.run(report=PASSING, only_ai="false")
    before = project.comments

    ended = project.run(event=event, clone=clone, report=PASSING)

    assert (ended.code, ended.report["head_commit"]) == (0, old)
    assert project.comments == before != []
