"""A status claims no more than was run, and blames the change only for what it did."""

import sys

import pytest

from reviewer.gate import gate as gate_module
from reviewer.model.results import Incomplete
from reviewer.runners.pytest.runner import Pytest
from reviewer.runners.runner import SetupFailed
from tests.gate.small_project import PROJECT, RIGHT, TEST, WRONG, addopts, gate, marked, review, whole_review

PYTEST = f"{sys.executable} -m pytest -q"
COMMANDS = {
    "pytest": {},
    "exit code": {"test_command": PYTEST},
    "report": {"test_command": f"{PYTEST} --junitxml=out.xml", "junit": "out.xml"},
}
ABORTS = "import os\ndef f(): os.abort()\n"
# It sleeps, so that it takes no core from other tests.
ENDLESS = "while True: time.sleep(0.1)"
LOOPS = f"import time\ndef f():\n    {ENDLESS}\n"


def fails_once(tmp_path):
    return f"import os\ndef test_b(p={str(tmp_path / 'ran')!r}): assert os.path.exists(p) or os.mkdir(p)"


def outcome(repo, before, after, **options):
    base = {**PROJECT, "reviewer.toml": "coverage = false", **before}
    return repo.change(base, after).review(history=False, **options).tests


@pytest.mark.parametrize("later_run", ["pytest.skip()", "time.sleep(60)", "os._exit(1)"])
def test_a_rerun_in_order_that_shows_no_pass_leaves_the_failure(repo, tmp_path, later_run):
    fickle = f"""
        import app, os, pytest, time
        def test_first(): app.polluted = True
        def test_second(marker={str(tmp_path / "ran")!r}):
            if not hasattr(app, "polluted"):
                return
            if os.path.exists(marker):
                {later_run}
            assert os.mkdir(marker)
    """
    tests, _ = review(repo, {"test_b.py": fickle}, settings="extra_run_timeout = 5")
    assert (tests.status, tests.flaky) == ("failed", ())


@pytest.mark.parametrize("runner", COMMANDS)
def test_a_flaky_test_is_a_pass(repo, tmp_path, runner):
    tests = outcome(repo, {"test_b.py": fails_once(tmp_path)}, {"a.txt": ""}, **COMMANDS[runner])
    assert (tests.status, len(tests.flaky)) == ("passed", 1)


@pytest.mark.parametrize(
    ("tail", "status"), [("-x", "failed"), ("-k test_b && false", "unconfirmed")], ids=["test", "step"]
)
def test_a_flaky_test_does_not_hide_what_it_kept_from_running(repo, tmp_path, tail, status):
    after = {"test_0.py": fails_once(tmp_path), "app.py": WRONG}
    tests = outcome(repo, {}, after, test_command=f"{PYTEST} --junitxml=out.xml {tail}", junit="out.xml")
    assert tests.status == status


@pytest.mark.parametrize("runner", COMMANDS)
def test_a_failure_of_the_base_is_unconfirmed(repo, runner):
    tests = outcome(repo, {"app.py": WRONG}, {"a.txt": ""}, **COMMANDS[runner])
    assert (tests.status, len(tests.already_failing)) == ("unconfirmed", 1)


@pytest.mark.parametrize("runner", ["pytest", "report"])
def test_a_failure_of_the_base_does_not_hide_another_cause(repo, runner):
    tests = outcome(repo, {"app.py": WRONG}, {"app.py": "def f(): 1 / 0"}, **COMMANDS[runner])
    assert tests.status == "failed"
    assert "in another way: `assert 2 == 1`" in " ".join(tests.notes)


def test_a_message_that_differs_on_every_run_is_the_same_failure(repo):
    before = {"app.py": "import random\ndef f(): raise OSError(random.choices('xyz', k=30))"}
    assert outcome(repo, before, {"a.txt": ""}).status == "unconfirmed"


def test_an_error_that_most_tests_have_on_both_sides_is_shown_and_excuses_new_tests(repo):
    fixture = "import pytest\n@pytest.fixture(autouse=True)\ndef database(): raise OSError('no database')"
    tests = outcome(repo, {"conftest.py": fixture}, {"test_b.py": "def test_b(): pass"})
    assert tests.status == "unconfirmed"
    assert "2 tests with `OSError: no database`. `reviewer doctor`" in tests.notes[0]


@pytest.mark.parametrize(
    ("before", "code", "running"),
    [
        ({}, ABORTS, "test_a.py::test_f"),
        ({}, "import ctypes\ndef f(): ctypes.string_at(0)", "test_a.py::test_f"),
        ({}, "import os\ndef f(): os._exit(3)", "test_a.py::test_f"),
        ({}, "import os\nos.abort()", "test_a.py"),
        ({"conftest.py": "import app"}, "import os\nos.abort()", "the test run"),
        (addopts("-p xdist.plugin -n 1"), ABORTS, "test_a.py::test_f"),
        (addopts("-p xdist.plugin -n 1"), "import os\nos.abort()", "test_a.py"),
    ],
    ids=["abort", "segfault", "exit", "import", "conftest", "xdist", "xdist import"],
)
def test_a_crash_blocks_and_names_what_was_running(repo, before, code, running):
    tests = outcome(repo, before, {"app.py": code})
    assert (tests.status, tests.failed) == ("failed", (running,))


@pytest.mark.parametrize("runner", COMMANDS)
def test_a_crash_that_the_base_has_too_is_unconfirmed(repo, runner):
    assert outcome(repo, {"app.py": ABORTS}, {"a.txt": ""}, **COMMANDS[runner]).status == "unconfirmed"


def test_a_command_that_fails_on_the_base_does_not_hide_a_crash(repo):
    assert outcome(repo, {"app.py": WRONG}, {"app.py": ABORTS}, test_command=PYTEST).status == "failed"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("reviewer.gate.stages.cut_short._HANG_FACTOR", 1)


@pytest.mark.parametrize(
    ("before", "code", "runner", "running"),
    [
        ({}, LOOPS, "pytest", "test_a.py::test_f"),
        ({}, f"import time\n{ENDLESS}", "pytest", "test_a.py"),
        (addopts("-p xdist.plugin -n 1"), LOOPS, "pytest", "test_a.py::test_f"),
        ({}, LOOPS, "exit code", "the test run"),
    ],
    ids=["test", "import", "xdist", "command"],
)
def test_an_endless_loop_blocks(repo, impatient, before, code, runner, running):
    # The base must pass within this limit on a busy machine, and xdist is slow to start.
    seconds = 10 if before else 6
    tests = outcome(repo, before, {"app.py": code}, test_timeout=seconds, **COMMANDS[runner])
    assert (tests.status, tests.failed) == ("failed", (running,))


def test_a_hang_that_the_base_has_too_is_unconfirmed(repo):
    tests = outcome(repo, {"app.py": LOOPS}, {"a.txt": ""}, test_timeout=3)
    assert (tests.status, tests.reason) == ("unconfirmed", "time ran out after 3 s")


def test_a_slow_suite_is_unconfirmed(repo, impatient):
    slow = "import pytest, time\n@pytest.mark.parametrize('n', range(99))\ndef test_b(n): time.sleep(0.2)"
    assert outcome(repo, {"test_b.py": slow}, {"a.txt": ""}, test_timeout=5).status == "unconfirmed"


@pytest.mark.parametrize(
    ("broken", "status"), [(["HEAD"], "failed"), (["HEAD", "main"], "unconfirmed")], ids=["head", "both"]
)
def test_a_failed_set_up_is_the_changes_only_if_the_bases_works(repo, monkeypatch, broken, status):
    repo.change(PROJECT, {"a.txt": ""})
    commits = [repo.git("rev-parse", name) for name in broken]
    run = Pytest.run

    def set_up_and_run(self, commit, *arguments):
        if commit in commits:
            raise SetupFailed("the build failed")
        return run(self, commit, *arguments)

    monkeypatch.setattr(Pytest, "run", set_up_and_run)
    assert gate(repo).outcome.status == status


IMPORTS = "import pytest\nlib = pytest.importorskip('lib')\ndef test_b(): assert lib"
ASKS = "import lib, pytest\n@pytest.mark.skipif(not lib.READY, reason='not ready')\ndef test_b(): pass"
HOOK = "import pytest\ndef pytest_runtest_setup(item):\n    if item.name == 'test_b': pytest.skip('no')"


def skips(done):
    return [finding for finding in done.findings if finding.check == "test-skipped"]


@pytest.mark.parametrize("runner", ["pytest", "report"])
@pytest.mark.parametrize(
    ("test", "after"),
    [
        (IMPORTS, {"lib.py": "import nowhere"}),
        (ASKS, {"lib.py": "READY = False"}),
        (ASKS, {"conftest.py": HOOK}),
    ],
    ids=["importorskip", "skipif", "hook"],
)
def test_a_test_that_is_newly_skipped_is_found(repo, test, after, runner):
    repo.change({**PROJECT, "lib.py": "READY = True", "test_b.py": test}, after)
    done = repo.review(history=False, **COMMANDS[runner])
    assert (done.tests.status, [finding.severity for finding in skips(done)]) == ("unconfirmed", ["high"])


def test_a_skip_that_the_base_has_too_is_no_finding(repo):
    done = whole_review(repo, {"app.py": RIGHT + "x = 1"}, {"test_b.py": IMPORTS})
    assert (done.tests.status, skips(done)) == ("passed", [])


def test_a_skip_in_plain_sight_is_reported_once(repo):
    done = whole_review(repo, marked("skip"))
    assert (done.tests.status, len(skips(done))) == ("passed", 1)


@pytest.mark.parametrize("marker", ["skip", "skipif(sys.platform != 'none', reason='elsewhere')"])
def test_a_skip_that_no_change_could_explain_costs_no_run(repo, tmp_path, marker):
    counting = f"open({str(tmp_path / 'runs')!r}, 'a').write('x')"
    test = f"import pytest, sys\n\n@pytest.mark.{marker}\ndef test_b(): pass"
    whole_review(repo, {"app.py": RIGHT + "x = 1"}, {"conftest.py": counting, "test_b.py": test})
    assert (tmp_path / "runs").read_text() == "x"


def test_a_suite_that_cannot_run_takes_back_the_pass(repo, monkeypatch):
    find_suites = gate_module.find_suites
    lacking = Incomplete(what="running the tests in `b`", why="its runner is missing", paths=("b/b.py",))
    monkeypatch.setattr(gate_module, "find_suites", lambda *given: [*find_suites(*given), lacking])
    tests = gate(repo.change(PROJECT, {"app.py": RIGHT + "# One."})).outcome
    assert (tests.status, tests.reason) == (
        "unconfirmed",
        "the tests of `b/b.py` did not run; 2 other tests pass",
    )


def test_source_in_a_language_without_tests_is_listed_and_is_not_light(repo):
    repo.change({**PROJECT, "a.js": "f()\n"}, {"app.py": RIGHT + "# One.\n", "a.js": "f() // Two.\n"})
    done = repo.review()
    assert (done.tests.status, done.verdict) == ("passed", "standard-review")
    assert [entry.paths for entry in done.incomplete] == [("a.js",)]


@pytest.mark.parametrize(("case", "status"), [("test_a", "unconfirmed"), ("sum.test.js", "passed")])
def test_a_report_speaks_only_for_its_languages(repo, tmp_path, case, status):
    report = tmp_path / "report.xml"
    report.write_text(f'<testsuite><testcase classname="{case}" name="works"/></testsuite>')
    repo.change({"test_a.py": TEST, "sum.js": "f()", "sum.test.js": "test('works', f)"}, {"sum.js": "g()"})
    assert repo.review(history=False, junit=str(report)).tests.status == status


def test_a_flaky_test_rules_out_a_light_review(repo, tmp_path):
    repo.change({**PROJECT, "test_b.py": fails_once(tmp_path)}, {"app.py": RIGHT + "# One.\n"})
    assert [repo.review().verdict, repo.review().verdict] == ["standard-review", "light-review"]


def test_a_test_that_fails_every_other_run_is_flaky(repo, tmp_path):
    test = f"""
        def test_b(path={str(tmp_path / "runs")!r}):
            print(file=open(path, "a"), flush=True)
            assert len(open(path).read()) % 2 == 0
    """
    tests = outcome(repo, {"test_b.py": test}, {"a.txt": ""})
    assert (tests.status, tests.flaky) == ("passed", ("test_b.py::test_b",))


@pytest.mark.parametrize(("on_base", "status"), [(2, "unconfirmed"), (1, "failed")])
def test_a_doctest_is_judged_by_what_differs_and_not_by_its_line(repo, on_base, status):
    module = 'def g():\n    """\n    >>> g()\n    1\n    """\n    return {}\n'
    before = {**addopts("--doctest-modules"), "lib.py": module.format(on_base)}
    tests = outcome(repo, before, {"lib.py": "import os\n\n" + module.format(2)})
    assert tests.status == status
    assert [failure.message for failure in tests.failures] == ["Expected: 1 Got: 2"] * (status == "failed")


def test_a_new_version_is_not_blamed_for_the_installed_metadata(repo):
    test = "import app, importlib.metadata as m\ndef test_v(): assert m.version('pytest') == app.__version__"
    before = {"app.py": RIGHT + f"__version__ = '{pytest.__version__}'\n", "test_v.py": test}
    tests = outcome(repo, before, {"app.py": RIGHT + "__version__ = '99.0'\n"})
    assert tests.status == "unconfirmed"
    assert "setup_command" in tests.reason
