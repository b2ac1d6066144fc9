import os
import shutil
import subprocess
import sys

import pytest

from reviewer.baseline.history import build_history
from reviewer.git.repository import Repository
from reviewer.settings import Settings
from tests.support.silencing import BROKEN_AND_LOOSENED, COUNTER

TEST = "from calc import a\n\ndef test_a():\n    assert a == 1\n"


def test_a_failing_pytest_stops_the_push_and_says_how_to_skip(hooked):
    hooked.commit({"reviewer.toml": None, "test_calc.py": TEST, "calc.py": "a = 2\n"})
    pushed = hooked.push("feature")
    assert hooked.published == ["main"]
    assert "test_a" in pushed.stdout
    assert "git push --no-verify" in pushed.stdout
    # One is about the settings that the push removes, and the last is from git.
    assert len(pushed.stdout.splitlines()) == 6


def test_a_test_that_is_loosened_to_fit_broken_code_is_shown(hooked):
    hooked.git("checkout", "-q", "main")
    hooked.commit({"reviewer.toml": None, **COUNTER})
    hooked.publish("main")
    hooked.git("checkout", "-q", "-B", "feature")
    hooked.commit(BROKEN_AND_LOOSENED)
    assert "- Failing test silenced (test_counter.py:4)" in hooked.push("feature").stdout


def test_a_failure_that_a_conftest_hides_stops_the_push(hooked):
    hides = """
        import pytest
        @pytest.hookimpl(hookwrapper=True)
        def pytest_runtest_makereport():
            (yield).get_result().outcome = "passed"
    """
    hooked.commit({"reviewer.toml": None, "test_calc.py": TEST, "calc.py": "a = 2\n", "conftest.py": hides})
    pushed = hooked.push("feature")
    assert hooked.published == ["main"]
    assert "test_calc.py::test_a" in pushed.stdout


def test_every_branch_is_tested_at_its_pushed_commit(hooked):
    hooked.commit({"calc.py": "a = 1\nb = 2\n"})
    hooked.branch("second", "main")
    hooked.commit({"broken": ""})
    hooked.git("checkout", "-q", "main")
    pushed = hooked.push("feature", "second")
    assert hooked.published == ["main"]
    assert "net +3 units" in pushed.stdout
    assert "second: Blocked" in pushed.stdout


def test_a_typed_revision_is_tested_and_not_the_working_copy(hooked):
    hooked.commit({"calc.py": "a = 2\n"}, "the good one")
    hooked.commit({"broken": ""})
    assert hooked.push("HEAD^{/the good one}:refs/heads/part").returncode == 0
    assert hooked.runs == 1


def test_a_force_push_over_a_commit_that_this_clone_lacks(hooked, tmp_path):
    other = hooked.clone(tmp_path / "other")
    other.commit({"theirs.py": "t = 1\n"})
    other.git("push", "-q", hooked.remote, "HEAD:refs/heads/feature")
    hooked.commit({"calc.py": "a = 1\nb = 2\n"})
    assert "net +3 units" in hooked.push("--force", "feature").stdout


def test_a_branch_is_held_against_its_merge_base_and_main_against_the_remote(hooked):
    hooked.commit({"b.py": "b = 1\n"})
    hooked.publish("feature")
    hooked.commit({"c.py": "c = 1\n"})
    assert "net +6 units" in hooked.push("feature").stdout
    assert "net +6 units" in hooked.push("feature:main", to=str(hooked.remote)).stdout


@pytest.mark.parametrize("name", ["main", "trunk"])
def test_a_first_push_is_tested_and_measured_whole(unpublished, name):
    unpublished.git("branch", "-M", name)
    unpublished.door("install")
    assert "net +3 units" in unpublished.push(name).stdout
    assert (unpublished.runs, unpublished.published) == (1, [name])


def test_an_unrelated_branch_is_still_tested(hooked):
    hooked.git("checkout", "-q", "--orphan", "pages")
    hooked.commit({"broken": ""})
    assert "pages: Blocked" in hooked.push("pages").stdout


def test_deletions_tags_notes_and_empty_pushes_pass_in_silence(hooked):
    hooked.commit({"broken": ""})
    hooked.publish("feature")
    hooked.git("tag", "-a", "v1", "-m", "One")
    hooked.git("tag", "blob", "HEAD:calc.py")
    hooked.git("notes", "add", "-m", "Note")
    for refs in ([":feature", "v1", "blob", "refs/notes/commits"], ["main"]):
        pushed = hooked.push(*refs)
        assert (pushed.returncode, pushed.stdout) == (0, "")


def test_tests_that_use_git_cannot_reach_a_linked_worktree(hooked, tmp_path):
    script = 'echo run >> "$RUNS"; mkdir t; cd t; git init -q; git commit --allow-empty -m Stray\n'
    head = hooked.commit({"check.sh": script})
    hooked.git("worktree", "add", "-q", "-b", "linked", tmp_path / "linked")
    assert hooked.push("linked", folder=tmp_path / "linked").returncode == 0
    assert (hooked.runs, hooked.git("rev-parse", "linked")) == (1, head)
    assert hooked.git("config", "core.bare") == "false"


def test_a_bare_path_is_enough(hooked, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    hooked.configure(command="exit 1")
    hooked.commit({})
    assert "Blocked" in hooked.push("feature", PATH=str(tmp_path / "bin"), VIRTUAL_ENV="").stdout


def test_the_projects_own_packages_do_not_shadow_ours(hooked):
    names = ("hooks/__init__.py", "reviewer/__init__.py", "click.py")
    hooked.commit({"broken": "", **dict.fromkeys(names, "raise SystemExit\n")})
    assert "Blocked" in hooked.push("feature", PYTHONPATH=".").stdout


def test_fail_on_never_lets_failing_tests_through(hooked):
    hooked.configure('fail_on = "never"')
    hooked.commit({"broken": ""})
    assert "test command fails" in hooked.push("feature").stdout
    assert "feature" in hooked.published


def test_an_outlier_stops_the_push_only_when_fail_on_says_so(hooked):
    hooked.git("checkout", "-q", "main")
    hooked.history([1] * 60)
    hooked.publish("main")
    hooked.branch("large")
    hooked.commit({"large.py": "".join(f"n{n} = {n}\n" for n in range(400))})
    assert hooked.push("large").returncode == 0
    hooked.configure('fail_on = "close-review"')
    assert "again: Close review" in hooked.push("large:again").stdout
    assert "again" not in hooked.published


def test_only_ai_skips_what_has_no_mark(hooked):
    hooked.configure("only_ai = true")
    hooked.commit({})
    assert "only_ai" in hooked.push("feature").stdout.partition("Skipped")[0], "its own setting is reviewed"
    hooked.publish("feature:main")
    hooked.commit({"broken": ""})
    assert hooked.push("feature").returncode == 0
    hooked.commit({}, "Fix\n\nCo-authored-by: Claude <noreply@anthropic.com>")
    assert "Blocked" in hooked.push("feature").stdout


def test_a_bad_setting_is_named_and_the_push_goes_on(hooked):
    hooked.configure("hook_timeot = 5")
    hooked.commit({"broken": ""})
    [line] = hooked.push("feature").stdout.splitlines()
    assert "Did you mean `hook_timeout`" in line
    assert "feature" in hooked.published


@pytest.mark.parametrize("key", ["reviewer.python", "reviewer.launcher"])
def test_the_push_goes_on_when_reviewer_is_gone(hooked, key):
    hooked.commit({"broken": ""})
    hooked.git("config", key, hooked.path / "gone")
    [line] = hooked.push("feature").stdout.splitlines()
    assert "moved or uninstalled" in line
    assert "feature" in hooked.published


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("push.pipeline.read_and_test = lambda *_: 1 / 0", "bug in reviewer"),
        ("push.pipeline.finish_review = lambda *_, **__: 1 / 0", "bug in reviewer"),
        ("push.pipeline.read_and_test = lambda *_: os.kill(os.getpid(), 9)", "status 137"),
        ("1 / 0", "status 1"),
    ],
)
def test_a_bug_of_ours_never_stops_a_push(hooked, tmp_path, fault, said):
    faulty = tmp_path / "faulty.py"
    faulty.write_text(
        f"import os\nfrom hooks import push\n{fault}\nexit(0 if push.may_push('origin') else 10)"
    )
    hooked.git("config", "reviewer.launcher", faulty)
    assert said in hooked.push("feature").stdout
    assert "feature" in hooked.published


def test_one_time_limit_covers_all_branches_and_ends_the_tests(hooked):
    hooked.configure("hook_timeout = 3", command='echo $$ >> "$RUNS"; exec sleep 600')
    hooked.commit({})
    hooked.branch("second")
    hooked.commit({"calc.py": "a = 2\n"})
    pushed = hooked.push("feature", "second")
    assert pushed.stdout.count("unconfirmed") == 2
    assert hooked.published == ["feature", "main", "second"]
    with pytest.raises(ProcessLookupError):
        os.kill(int(hooked.log.read_text()), 0)


def test_history_that_was_measured_in_time_is_kept(hooked, tmp_path):
    hooked.git("checkout", "-q", "main")
    hooked.history([1] * 10)
    hooked.publish("main")
    hooked.configure("hook_timeout = 4")
    hooked.commit({"calc.py": "a = 2\n"})
    slow = tmp_path / "slow.py"
    slow.write_text(
        "import time\nfrom hooks import push\nfrom reviewer.baseline import past_sizes as history\n"
        "real, waits = history.measure_commit, iter([0, 0, 0, 600])\n"
        "history.measure_commit = lambda *given: time.sleep(next(waits)) or real(*given)\n"
        "push.may_push('origin')\n"
    )
    hooked.git("config", "reviewer.launcher", slow)
    assert "Not done: comparing with history (no time" in " ".join(hooked.push("main").stdout.split())
    repository = Repository.open(hooked.path)
    assert build_history(repository, "HEAD~1", "python", Settings()).newly_measured == 7


def test_a_tree_is_tested_once_for_each_command_and_environment(hooked, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)

    def runs_after_push():
        hooked.commit({}, "Same tree")
        assert hooked.push("feature", VIRTUAL_ENV=str(tmp_path / "env")).returncode == 0
        return hooked.runs

    hooked.git("update-index", "--assume-unchanged", "reviewer.toml")
    assert [runs_after_push(), runs_after_push()] == [1, 1]
    (next(tmp_path.glob("env/lib/*/site-packages")) / "new-1.0.dist-info").mkdir()
    assert runs_after_push() == 2
    hooked.configure(command="sh ./check.sh")
    assert runs_after_push() == 3
    for entry in hooked.path.glob(".git/reviewer/passed-1/*"):
        entry.write_bytes(b'{"status": "\xff')
    assert [runs_after_push(), runs_after_push()] == [4, 4]


def test_a_failure_is_not_remembered(hooked):
    hooked.commit({"broken": ""})
    assert [hooked.push("feature").returncode for _ in range(2)] == [1, 1]
    # Each push runs the command, runs it again, and runs it on the base.
    assert hooked.runs == 6


def test_an_interrupt_stops_the_push_and_the_tests(hooked):
    hooked.configure(command='echo $$ >> "$RUNS"; sleep 0.3; kill -TERM $PPID; exec sleep 600')
    hooked.commit({})
    assert hooked.push("feature").returncode == 1
    with pytest.raises(ProcessLookupError):
        os.kill(int(hooked.log.read_text()), 0)


def test_a_failure_that_main_has_already_does_not_stop_the_push(hooked):
    hooked.commit({"broken": ""})
    hooked.publish("feature:main")
    hooked.commit({"calc.py": "a = 2\n"})
    assert "fails on the base too" in hooked.push("feature").stdout
    assert "feature" in hooked.published


def test_a_flaky_failure_does_not_stop_the_push(hooked):
    hooked.commit({"check.sh": 'test -e "$RUNS" || { touch "$RUNS"; false; }\n'})
    assert "passed when run again" in hooked.push("feature").stdout
    assert "feature" in hooked.published


def test_an_ordinary_push_does_not_list_the_stages_that_are_off(hooked):
    hooked.commit({"calc.py": "a = 2\n"})
    assert "Not done" not in hooked.push("feature").stdout
