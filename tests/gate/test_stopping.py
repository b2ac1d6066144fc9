"""However a run ends, it leaves no process behind and nothing of the user's changed."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial

import pytest

from reviewer.runners import process
from reviewer.runners.scratch import scratch_folder
from tests.support.waiting import wait_for

eventually = partial(wait_for, seconds=60)


@pytest.fixture
def child(tmp_path):
    """A shell line that ignores polite signals, and holds a pipe open for as long as it lives."""
    os.mkfifo(tmp_path / "alive")
    pipe = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)

    class Child:
        line = f"trap '' INT TERM; exec 3>'{tmp_path}/alive'; touch '{tmp_path}/started'; sleep 120"
        started = (tmp_path / "started").exists

        @staticmethod
        def ended():
            with suppress(BlockingIOError):
                return os.read(pipe, 1) == b""

    yield Child
    os.close(pipe)


def everything_in(repo):
    """Every file, the index and the refs among them. Only our cache is left out."""
    files = (path for path in repo.path.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.parent != repo.path / ".git/reviewer"}


def leave_work_in_progress(repo):
    repo.write({"staged.py": "x = 1"})
    repo.git("add", "staged.py")
    repo.write({"staged.py": "x = 2", "untracked.txt": "notes"})


def test_a_run_that_writes_and_commits_touches_nothing_of_the_users(repo):
    meddling = """
        import subprocess
        def test_a():
            line = "echo > app.py; git commit -am Oops && git tag oops && git branch oops && git gc -q"
            subprocess.run(line, shell=True, check=True)
    """
    repo.change({"app.py": "x = 1"}, {"test_a.py": meddling})
    leave_work_in_progress(repo)
    before = everything_in(repo)
    assert repo.review().tests.status == "passed"
    assert everything_in(repo) == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "terminate"])
def test_an_interrupted_review_cleans_up(repo, child, tmp_path, stop):
    repo.change(
        {}, {"test_a.py": f"import subprocess\ndef test_a(): subprocess.run({child.line!r}, shell=True)"}
    )
    leave_work_in_progress(repo)
    before = everything_in(repo)
    (tmp_path / "temporary").mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "reviewer", "review", "--repo", repo.path, "--python", sys.executable],
        env={**os.environ, "TMPDIR": str(tmp_path / "temporary")},
        stderr=subprocess.PIPE,
        # A suite started in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as review:
        eventually(child.started)
        review.send_signal(stop)
        assert review.communicate(timeout=60)[1] == b"reviewer: Interrupted.\n"
    assert review.returncode == 130
    eventually(child.ended)
    assert everything_in(repo) == before
    assert not list((tmp_path / "temporary").iterdir())


def test_the_time_limit_ends_the_whole_process_group(outcome_of, child):
    tests = outcome_of({}, test_command=f"({child.line}) & wait", test_timeout=1.5)
    assert (tests.status, tests.reason) == ("unconfirmed", "time ran out after 1.5 s")
    assert child.started()
    eventually(child.ended)


def test_a_hung_pytest_is_unconfirmed(outcome_of):
    hangs = "import time\ndef test_a(): pass\ndef test_b(): time.sleep(120)"
    tests = outcome_of({"test_a.py": hangs}, test_timeout=2)
    assert (tests.status, tests.reason) == ("unconfirmed", "time ran out after 2 s")


def test_a_server_left_running_ends_with_the_run(outcome_of, child, tmp_path):
    command = f"({child.line}) & until test -e '{tmp_path}/started'; do sleep 0.1; done"
    assert outcome_of({}, test_command=command).status == "passed"
    eventually(child.ended)


def test_endless_output_is_stopped(outcome_of, monkeypatch):
    monkeypatch.setattr(process, "MAX_OUTPUT_BYTES", 2**20)
    tests = outcome_of({}, test_command="head -c 2000000 /dev/zero; sleep 120")
    assert (tests.status, tests.reason) == ("unconfirmed", "the run printed more than 1 MiB")


@pytest.mark.parametrize("detach", [False, True], ids=["in the group", "detached"])
def test_a_killed_review_leaves_no_process_and_the_next_removes_its_folder(
    repo, child, tmp_path, monkeypatch, detach
):
    call = f"subprocess.run({child.line!r}, shell=True, start_new_session={detach})"
    test = f"import subprocess\ndef test_a(): {call}"
    repo.change({}, {"test_a.py": test})
    temporary = tmp_path / "temporary"
    (temporary / "reviewer-of-something-else").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    command = [sys.executable, "-m", "reviewer", "review", "--repo", repo.path, "--python", sys.executable]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(temporary)}) as review:
        try:
            eventually(child.started)
            repo.review(test_command="true")
            assert list(temporary.glob("*/checkout/test_a.py")), "a live run keeps its folder"
        finally:
            review.kill()
    eventually(child.ended)
    repo.review(test_command="true")
    assert [path.name for path in temporary.iterdir()] == ["reviewer-of-something-else"]


def test_another_users_folder_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with scratch_folder() as folder:
        abandoned = shutil.copytree(folder, tmp_path / "reviewer-abandoned")
    with monkeypatch.context() as patch:
        patch.setattr(os, "getuid", lambda: abandoned.stat().st_uid + 1)
        with scratch_folder():
            assert abandoned.exists()
    with scratch_folder():
        assert not abandoned.exists()
