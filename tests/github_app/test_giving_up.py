"""Tests that failed fail the check run, even when there is no review."""

import pytest

from github_app import reviewing
from github_app.config import read_config
from github_app.job import Job
from github_app.work import Work
from reviewer.errors import ReviewerError
from tests.support.app import INSTALLATION

BY_HAND = {"message": "Add double"}


@pytest.fixture
def check_after(own_app, tmp_path):
    def check_after(settings="", tests=("tests", "failure"), fetch_fails=False, **pull):
        project = own_app()
        project.repo.commit({"reviewer.toml": settings})
        project.open(**pull).hosted.add_check(project.head, *tests)
        if fetch_fails:
            project.origin.path.rename(project.origin.path.with_name("hidden"))
        place = {"repository_id": project.hosted.id, "repository": project.hosted.full_name}
        job = Job(
            version=1, kind="pull", installation=INSTALLATION, number=project.number, failures=2, **place
        )
        Work(read_config(project.app.environ, needs_secret=False), tmp_path).do(job)
        return project.check

    return check_after


def break_the_review(monkeypatch, error):
    def review_apart(order, scratch):
        raise error

    monkeypatch.setattr(reviewing, "review_apart", review_apart)


@pytest.mark.parametrize("error", [ReviewerError("It was stopped."), KeyError("a bug")])
def test_a_review_that_is_stopped_or_crashes(check_after, monkeypatch, error):
    break_the_review(monkeypatch, error)
    check = check_after()
    assert check["conclusion"] == "failure"
    assert "The review failed" in check["output"]["summary"]


@pytest.mark.parametrize(
    ("settings", "options", "conclusion"),
    [
        ("colour = 1", {}, "failure"),
        ("not TOML", BY_HAND, "failure"),
        ("colour = 1\nonly_ai = false", BY_HAND, "failure"),
        ("colour = 1\ntest_checks = ['build']", {"tests": ("build", "failure")}, "failure"),
        ("colour = 1", BY_HAND, "neutral"),
        ("colour = 1", {"draft": True}, "neutral"),
        ("colour = 1\nfail_on = 'never'", {}, "neutral"),
        ("colour = 1", {"tests": ("tests", "success")}, "neutral"),
    ],
)
def test_broken_settings_count_as_far_as_they_can_be_read(check_after, settings, options, conclusion):
    assert check_after(settings, **options)["conclusion"] == conclusion


@pytest.mark.parametrize(("draft", "conclusion"), [(False, "failure"), (True, "neutral")])
def test_a_fetch_that_fails(check_after, draft, conclusion):
    check = check_after(fetch_fails=True, draft=draft)
    assert check["conclusion"] == conclusion
    assert "Fetching the change failed" in check["output"]["summary"]
