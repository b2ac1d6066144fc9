"""A failure is excused, or a broken-off run blamed on the change, only by what further runs show."""

import pytest

from tests.gate.small_project import OTHER, PROJECT, RIGHT, TEST, WRONG, gate, review, whole_review

POLLUTED = {
    "app.py": RIGHT + "seen = []\ndef note(): pass\n",
    "test_a.py": """
        import app, time
        def test_first():
            time.sleep(1)
            app.note()
        def test_later():
            assert not app.seen
    """,
}
POLLUTING = {"app.py": RIGHT + "seen = []\ndef note(): seen.append(1)\n"}
CRASHES = {
    "abort": "import os\ndef f(): os.abort()\n",
    "segfault": "import os, signal\ndef f(): os.kill(os.getpid(), signal.SIGSEGV)\n",
    "exit": "import os\ndef f(): os._exit(3)\n",
}
ENDLESS = "def f():\n    while True: pass\n"


@pytest.mark.parametrize("settings", ["", "extra_run_timeout = 0.3"], ids=["quick suite", "slow suite"])
def test_a_test_that_always_fails_in_its_order_is_not_flaky(repo, settings):
    tests, _ = review(repo, POLLUTING, POLLUTED, settings=settings)
    assert (tests.status, tests.failed, tests.flaky) == ("failed", ("test_a.py::test_later",), ())


def test_a_failure_of_the_base_does_not_hide_a_new_one_in_the_same_test(repo):
    tests, _ = review(repo, {"app.py": "def f(): return None + 1\n"}, {"app.py": WRONG})
    assert (tests.status, tests.already_failing) == ("failed", ())


@pytest.mark.parametrize("code", CRASHES.values(), ids=CRASHES)
def test_a_crash_blocks_with_the_test_that_was_running(repo, code):
    done = whole_review(repo, {"app.py": code})
    assert (done.verdict, done.tests.failed) == ("blocked", ("test_a.py::test_f",))


def test_a_crash_at_import_blocks_with_its_file(repo):
    tests, _ = review(repo, {"app.py": "import os\nos.abort()\n"})
    assert (tests.status, tests.failed) == ("failed", ("test_a.py",))


def test_a_crash_that_the_base_has_too_is_unconfirmed(repo):
    tests, _ = review(repo, {"other.py": "a = 1\n"}, {"app.py": CRASHES["abort"]})
    assert tests.status == "unconfirmed"


@pytest.mark.parametrize(
    ("base", "status"), [(RIGHT, "failed"), (ENDLESS, "unconfirmed")], ids=["new", "old"]
)
def test_an_endless_loop_blocks_only_if_the_base_ends(repo, base, status):
    tests, _ = review(repo, {"app.py": ENDLESS + "a = 1\n"}, {"app.py": base}, settings="test_timeout = 4")
    assert tests.status == status
    assert "test_a.py::test_f" in " ".join([*tests.failed, *tests.notes])


def test_a_suite_that_is_only_slow_is_unconfirmed(repo):
    slow = "import time, pytest\n@pytest.mark.parametrize('n', range(400))\ndef test_n(n): time.sleep(0.1)\n"
    tests, _ = review(repo, {"app.py": RIGHT + "a = 1\n"}, {"test_a.py": slow}, settings="test_timeout = 4")
    assert tests.status == "unconfirmed"


@pytest.mark.parametrize(
    "test",
    [
        "import pytest\nextra = pytest.importorskip('extra')\ndef test_extra(): assert extra.ON\n",
        "import pytest\ndef test_extra(): assert pytest.importorskip('extra').ON\n",
    ],
    ids=["whole file", "one test"],
)
def test_a_bad_import_under_importorskip_is_a_finding(repo, test):
    before = {"extra.py": "ON = True\n", "test_extra.py": test}
    done = whole_review(repo, {"extra.py": "import no_such_module\nON = True\n"}, before)
    (finding,) = [finding for finding in done.findings if finding.check == "test-skipped"]
    assert (finding.path, finding.severity, done.tests.status) == ("test_extra.py", "high", "unconfirmed")


def test_a_skip_that_the_base_has_too_is_no_finding(repo):
    before = {"test_b.py": "import pytest\ndef test_b(): pytest.importorskip('no_such_module')\n"}
    done = whole_review(repo, {"app.py": RIGHT + "a = 1\n"}, before)
    assert (done.findings, done.tests.status) == ((), "passed")


def test_a_skip_that_the_diff_shows_is_reported_once(repo):
    done = whole_review(repo, {"test_a.py": TEST.replace("def test_f", "@pytest.mark.skip\ndef test_f")})
    assert [finding.check for finding in done.findings] == ["test-skipped"]


def test_blame_needs_no_deep_runs(repo):
    repo.change({**PROJECT, "app.py": WRONG}, {"other.py": "a = 1\n"})
    outcome = gate(repo, deep=False).outcome
    assert (outcome.status, outcome.already_failing) == ("unconfirmed", ("test_a.py::test_f",))


def test_where_most_tests_fail_on_both_sides_their_error_is_shown(repo):
    failing = OTHER + "".join(f"def test_{n}(): raise OSError('no database')\n" for n in range(3))
    after = {"test_a.py": failing + "def test_new(): raise OSError('no database')\n"}
    tests, _ = review(repo, after, {"test_a.py": failing})
    assert tests.status == "unconfirmed"
    assert "`OSError: no database`. `reviewer doctor`" in tests.notes[0]


def test_a_setup_that_the_change_breaks_blocks(repo):
    tests, _ = review(
        repo, {"build.sh": "false\n"}, {"build.sh": "true\n"}, settings="setup_command = 'sh build.sh'"
    )
    assert tests.status == "failed"
