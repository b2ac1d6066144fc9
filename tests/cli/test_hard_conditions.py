"""A full disk, a read-only repository, two reviews at once, Ctrl-C, and input past the limits."""

import json
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from reviewer.limits import MAX_CHANGED_FILES, MAX_FILE_BYTES, MAX_SOURCE_BYTES
from tests.support.programs import require
from tests.support.quick import needs

REVIEWER = [sys.executable, "-m", "reviewer"]
REVIEW = [*REVIEWER, "review", "--format=json", "--python", sys.executable]
# Sends SIGINT to its group, as a terminal does, at the given call after the command has started.
INTERRUPTING = """
import os, signal, sys, reviewer
from reviewer.cli.main import main

moment, calls, own = int(sys.argv.pop(1)), 0, os.getpid()

def count(frame, event, _):
    global calls
    is_ours = frame.f_code.co_filename.startswith(reviewer.__path__[0])
    calls += event == "call" and is_ours and os.getpid() == own
    if calls == moment:
        sys.setprofile(None)
        os.killpg(0, signal.SIGINT)

sys.setprofile(count)
try:
    main()
finally:
    moment or print(calls, file=sys.stderr)
"""


@pytest.fixture
def project(repo):
    needs("a second Python")
    repo.commit({"test_a.py": "from a import f\ndef test_a(): assert f()\n", "a.py": "def f(): return 1\n"})
    repo.history([1] * 220)
    repo.branch()
    repo.commit({"a.py": "def f(): return 2\n"})
    return repo


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


def run(project, command, **options):
    return subprocess.run(command, cwd=project.path, capture_output=True, text=True, timeout=120, **options)


def after_mounting(project, mounting, command):
    apart = [require("unshare"), "--map-root-user", "--mount"]
    if run(project, [*apart, "true"]).returncode:
        pytest.skip("this system gives no mount namespace")
    return run(project, [*apart, "sh", "-c", f'{mounting} && cd "$PWD" && exec "$@"', "sh", *command])


def assert_whole(report):
    review = json.loads(report)
    assert (review["tests"]["status"], review["baselines"][0]["samples"]) == ("passed", 220)


def test_a_read_only_repository_gets_the_whole_review(project):
    done = after_mounting(project, "mount --bind -o ro . .", REVIEW)
    assert_whole(done.stdout)
    assert not (project.path / ".git/reviewer").exists()


def test_a_full_disk_under_the_cache_costs_only_time(project):
    full = "mkdir .git/reviewer && mount -t tmpfs -o size=4k none .git/reviewer && echo > .git/reviewer/x"
    assert_whole(after_mounting(project, full, REVIEW).stdout)


@pytest.mark.parametrize("size", ["4k", "24k"])
def test_a_full_temporary_folder_is_named(project, temporary, size):
    done = after_mounting(project, f'mount -t tmpfs -o size={size} none "$TMPDIR"', REVIEW)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Check the free space" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("redirection", ["--output /dev/full", "> /dev/full"])
def test_a_report_that_cannot_be_written_is_exit_2(project, redirection):
    done = run(project, ["sh", "-c", f'"$@" {redirection}', "sh", *REVIEWER, "measure"])
    assert done.returncode == 2
    assert done.stderr.endswith("the free space, then try again.\n")


def test_two_reviews_at_once(project):
    both = [subprocess.Popen(REVIEW, cwd=project.path, stdout=subprocess.PIPE) for _ in range(2)]
    for review in both:
        assert_whole(review.communicate(timeout=120)[0])
    assert project.json("baseline")["baselines"][0]["newly_measured"] == 0


def test_ctrl_c_at_any_point_leaves_nothing_behind(project, temporary):
    def interrupted_at(call):
        shutil.rmtree(project.path / ".git/reviewer", ignore_errors=True)
        return run(
            project,
            [sys.executable, "-c", INTERRUPTING, str(call), *REVIEW[3:]],
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    calls = int(interrupted_at(0).stderr)
    # The early steps make few calls, and history most of them.
    for call in sorted({int(0.9 * calls * (step / 7) ** 3) + 5 for step in range(8)}):
        done = interrupted_at(call)
        assert (done.returncode, done.stderr) == (130, "reviewer: Interrupted.\n"), call
        assert not list(temporary.iterdir()), call
        assert not list(project.path.glob(".git/reviewer/**/*.tmp")), call
    assert_whole(run(project, REVIEW).stdout)


def test_ctrl_c_in_a_finalizer_is_not_lost(repo):
    script = """
import signal, reviewer.measurement.read
from reviewer.cli.main import main

class Interrupted:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

summarize = reviewer.measurement.read.summarize
reviewer.measurement.read.summarize = lambda *arguments: Interrupted() and summarize(*arguments)
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""
    repo.change({"a.py": "a = 1"}, {"a.py": "a = 2"})
    done = run(repo, [sys.executable, "-c", script, "review", "--no-tests"])
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "reviewer: Interrupted.\n")


def commit_copies(repo, content, copies):
    """Straight into the object store, onto a new branch."""
    needs("a second Python")
    repo.commit({"README": ""})
    blob = repo.git("hash-object", "-w", "--stdin", stdin=content)
    tree = repo.git("mktree", stdin="".join(f"100644 blob {blob}\t{n}.py\n" for n in range(copies)).encode())
    repo.git("branch", "large", repo.git("commit-tree", tree, "-p", "main", "-m", "Large"))


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


@pytest.mark.parametrize(
    ("statements", "copies", "excess"),
    [
        (1, MAX_CHANGED_FILES, "over 50,000 files"),
        (MAX_FILE_BYTES // 4, MAX_SOURCE_BYTES // MAX_FILE_BYTES + 1, "over 100 MiB of source"),
    ],
)
def test_a_change_past_a_limit_is_refused_and_left_out_of_history(repo, statements, copies, excess):
    commit_copies(repo, b"a=1\n" * statements, copies)
    done = run(repo, [*REVIEW, "--head=large"], preexec_fn=capped)
    assert (done.returncode, excess in done.stderr) == (2, True)
    assert repo.json("baseline", "--base=large")["baselines"][0]["samples"] == 0


@pytest.mark.parametrize(
    ("piece", "times", "reason"),
    [(b"a=1\n", 2**25, "too large"), (b"a+", 500_000, "too deep"), (b"(", 2**20, "too deep")],
    ids=["128 MiB", "terms", "brackets"],
)
def test_a_file_past_a_limit_is_unmeasured_within_a_cap(repo, piece, times, reason):
    commit_copies(repo, piece * times + b"a", 1)
    done = run(repo, [*REVIEW, "--head=large", "--no-tests"], preexec_fn=capped)
    assert json.loads(done.stdout)["files"][0]["unmeasured"] == reason
