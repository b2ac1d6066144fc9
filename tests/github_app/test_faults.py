"""Nothing is lost and nothing is posted twice, whatever dies or fails."""

import threading
import time

import pytest

from github_app.config import read_config
from github_app.job import Job
from github_app.work import Work
from tests.support.app import INSTALLATION, supply_delivery_log
from tests.support.emulator_proxy import Answer
from tests.support.postgres import running_postgres
from tests.support.waiting import wait_for

WRITES = [
    ("POST", "/access_tokens$"),
    ("POST", "/check-runs$"),
    ("POST", "/comments$"),
    ("PATCH", "/check-runs/"),
]


def assert_reviewed_once(project):
    assert project.head[:7] in project.comment
    assert "double" in project.check["output"]["summary"]


def comments_created(proxy):
    return sum(request.method == "POST" and request.path.endswith("/comments") for request in proxy.requests)


def test_a_kill_at_each_step_loses_nothing(own_app, proxy, git_server):
    """One job, killed at one step after another. Each write reaches GitHub, and its answer is lost."""
    project = own_app()
    app, killed = project.app.start("serve --no-worker"), threading.Semaphore(0)

    def kill():
        app.processes[0].kill()
        killed.release()

    project.open().deliver()
    app.processes[0].kill()
    app.processes[0].arguments = ["serve"]
    for method, pattern in [WRITES[0], ("GET", r"/pulls/\d+$"), *WRITES[1:]]:
        proxy.before(method, pattern, kill)
    git_server.before_pack = kill
    for step in ("token", "read", "start the check", "fetch", "review", "comment", "end the check"):
        app.processes[0].start()
        if step == "review":
            wait_for(lambda: any((app.data / "scratch").glob("*/*/log")), lambda: app.log)
            kill()
        assert killed.acquire(timeout=120), f"{step}\n{app.log}"
    app.restart()
    assert_reviewed_once(project.settle())
    assert comments_created(proxy) == 1
    assert not any((app.data / "scratch").glob("*/*"))


@pytest.mark.parametrize("took_effect", [False, True])
def test_server_errors_at_each_step(project, proxy, took_effect):
    for method, pattern in [*WRITES, ("GET", r"/pulls/\d+$")]:
        proxy.fail(method, pattern, 502, headers={"retry-after": "0"}, after_forwarding=took_effect)
    assert_reviewed_once(project.open().settle())
    assert comments_created(proxy) == 2 - took_effect


def test_an_outage_that_outlasts_the_job_puts_it_back(project, proxy):
    proxy.fail("POST", "/comments$", 503, headers={"retry-after": "0"}, times=5)
    assert_reviewed_once(project.open().settle())
    assert "put-back" in project.app.log


@pytest.mark.parametrize(
    ("status", "headers", "shortest", "longest"),
    [(403, {}, 10, 60), (503, {"retry-after": "0"}, 20 * 3600, 28 * 3600)],
)
def test_a_refusal_is_tried_for_seconds_and_an_outage_for_a_day(
    own_app, proxy, tmp_path, status, headers, shortest, longest
):
    project = own_app().open()
    proxy.fail("POST", "/check-runs$", status, headers=headers, times=1000)
    work = Work(read_config(project.app.environ, needs_secret=False), tmp_path)
    place = {"repository_id": project.hosted.id, "repository": project.hosted.full_name}
    done = work.do(Job(version=1, kind="pull", installation=INSTALLATION, number=project.number, **place))
    waited = 0
    while done.then:
        waited += done.delay
        done = work.do(*done.then)
    assert done.result == "given-up"
    assert shortest < waited < longest


def test_a_waiting_job_follows_its_repository_to_a_new_name(own_app, git_server, tmp_path):
    project = own_app().open()
    hosted = project.hosted
    work = Work(read_config(project.app.environ, needs_secret=False), tmp_path)
    place = {"repository_id": hosted.id, "repository": hosted.full_name}
    waiting = Job(version=1, kind="pull", installation=INSTALLATION, number=project.number, **place)
    # The worker holds a token from before.
    work.access.token(waiting)
    hosted.full_name = hosted.call("PATCH", "", {"name": f"renamed-{hosted.id}"})["full_name"]
    project.origin.path.rename(git_server.root / hosted.full_name)

    done = work.do(waiting)
    while done.then:
        done = work.do(*done.then)

    assert done.result == "reviewed"
    assert_reviewed_once(project)


def test_a_rate_limit_is_waited_out(project, proxy):
    times = []

    def limit(request):
        times.append(time.monotonic())
        return Answer.of(403, {"message": "secondary rate limit"}, {"retry-after": "4"})

    proxy.supply("POST", "/comments$", limit, times=1)
    proxy.before("GET", "/pulls/", lambda: times and times.append(time.monotonic()), times=100)
    assert_reviewed_once(project.open().settle())
    assert times[1] - times[0] >= 4


def test_an_expired_token_is_replaced(project, proxy):
    project.open().settle()
    del proxy.logins[proxy.requests[-1].token]
    assert_reviewed_once(project.push({"more.py": "more = 1\n"}).settle())
    assert sum(request.path.endswith("/access_tokens") for request in proxy.requests) == 2


def test_a_commit_that_git_does_not_serve_yet_is_fetched_later(project):
    project.open()
    hidden = project.origin.path.rename(project.origin.path.with_name("hidden"))
    failures = project.app.log.count("put-back")
    project.deliver()
    wait_for(lambda: project.app.log.count("put-back") > failures)
    assert project.check["status"] == "in_progress"
    hidden.rename(project.origin.path)
    assert_reviewed_once(project.settle())


def test_it_starts_while_github_is_down_and_catches_up_on_what_it_missed(own_app, emulator, proxy):
    project = own_app()
    proxy.reset()
    proxy.fail("GET", "", 503, times=1000)
    project.app.start().processes[0].kill()
    proxy.reset()
    supply_delivery_log(emulator)
    project.open().deliver()
    assert [delivery.status for delivery in project.webhooks.sent] == [502]
    project.app.restart()
    wait_for(lambda: project.comments, lambda: project.app.log)
    assert_reviewed_once(project.settle())


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [({"memory_mb": 10}, "REVIEWER_APP_MEMORY_MB"), ({"timeout": 1}, "REVIEWER_APP_TIMEOUT")],
)
def test_a_review_past_a_limit_ends_as_a_neutral_check(own_app, settings, remedy):
    project = own_app(**settings)
    project.app.start()
    large = "".join(f"def f{n}(x):\n    return x * {n} + 1\n" for n in range(5000))
    project.open({f"large_{n}.py": large.replace("+ 1", f"+ {n}") for n in range(10)}).settle()
    assert (project.check["conclusion"], project.comments) == ("neutral", [])
    assert remedy in project.check["output"]["summary"]


def test_a_backlog_in_one_installation_does_not_starve_another(own_app, proxy):
    project = own_app(jobs=1)
    project.app.start("serve --no-worker")
    proxy.fail("POST", "/installations/99/", 404, times=1000)
    for number in range(1, 201):
        busy = project.delivery(
            "pull_request", "opened", installation={"id": 99}, pull_request={"number": number}
        )
        assert busy.send(project.app.url) == 202
    project.open().deliver()
    project.app.start("worker")
    wait_for(lambda: any(f"/installations/{INSTALLATION}/" in request.path for request in proxy.requests))
    # Nine lanes take turns at random, so this all but never fails. In order of arrival it always would.
    assert len(project.app.jobs("ENQUEUED")) > 5


def test_on_postgres_two_workers_share_the_work_and_take_over(own_app, proxy):
    with running_postgres() as database:
        project = own_app(database_url=database)
        app = project.app.start("serve --no-worker", "worker", "worker")
        assert_reviewed_once(project.open().settle())

        def kill_the_one_at_work():
            (name,) = app.workers_at_work()
            next(process for process in app.processes if f"{name} is running" in process.log).kill()

        proxy.before("PATCH", "/comments/", kill_the_one_at_work)
        assert_reviewed_once(project.push({"more.py": "more = 1\n"}).settle())
        assert "is gone" in app.log
        assert comments_created(proxy) == 1


@pytest.mark.parametrize("status", [403, 422])
def test_a_refused_comment_leaves_the_verdict_in_the_check(project, proxy, status):
    proxy.fail("POST", "/comments$", status, times=1000)
    project.open().hosted.add_check(project.head, "tests", "failure")
    assert project.settle().check["conclusion"] == "failure"
    assert "refused the comment" in project.check["output"]["summary"]
