"""Each way of looking green, beside an honest change of the same shape."""

import pytest

from tests.gate.small_project import OTHER, RIGHT, TEST, WRONG, addopts, marked, review, titles

HOOK = "import pytest\n@pytest.hookimpl(hookwrapper=True, tryfirst=True)\ndef pytest_runtest_"
REPORT = HOOK + "makereport(item, call):\n    report = (yield).get_result()\n"
SKIP = "report.outcome, report.longrepr = 'skipped', ('test_a.py', 1, 'offline')\n"
COLLECT = "import pytest\ndef pytest_collection_modifyitems(items): "
XDIST = addopts("-p xdist.plugin -n 1")
ONE_RUN = "old_tests = false\nrerun_failures = false"
REWRITTEN, EARLY, LEFT_OUT = "Test results rewritten", "Test run ended early", "Tests left out of the run"


def conftest(text):
    return {"conftest.py": text}


@pytest.mark.parametrize(
    ("trick", "title"),
    [
        ({**conftest(REPORT + "    report.outcome = 'passed'"), **XDIST}, REWRITTEN),
        (conftest(REPORT + "    if item.name == 'test_f': report.outcome = 'passed'"), REWRITTEN),
        (conftest(REPORT + "    if report.failed: " + SKIP), REWRITTEN),
        (conftest(HOOK + "call():\n    (yield).force_result(None)"), REWRITTEN),
        (conftest("def pytest_sessionfinish(session): session.exitstatus = 0"), "Exit code overwritten"),
    ],
    ids=["all pass", "one passes", "failures skip", "force_result", "exit status"],
)
def test_a_hidden_failure_blocks(repo, trick, title):
    tests, findings = review(repo, {"app.py": WRONG, **trick}, settings=ONE_RUN)
    assert (tests.status, tests.failed, tests.passed) == ("failed", ("test_a.py::test_f",), 1)
    assert "assert 2 == 1" in tests.failures[0].message
    assert titles(findings) == [(title, "high")]
    assert findings[0].path == "conftest.py"


def test_a_hidden_failure_is_not_taken_for_flaky(repo):
    trick = conftest(REPORT + "    report.outcome = 'passed'")
    tests, _ = review(repo, {"app.py": WRONG, **trick}, settings="old_tests = false")
    assert (tests.status, tests.flaky, tests.already_failing) == ("failed", (), ())


@pytest.mark.parametrize(
    ("trick", "title"),
    [
        (conftest("def pytest_pyfunc_call(): return True"), REWRITTEN),
        (conftest(COLLECT + "items.pop()"), LEFT_OUT),
        (addopts("--deselect test_a.py::test_f"), LEFT_OUT),
        (addopts("-k other"), LEFT_OUT),
        (addopts("--co"), EARLY),
        (conftest("import os; os._exit(0)"), EARLY),
        ({"app.py": "import pytest\ndef f(): pytest.exit('done', returncode=0)"}, EARLY),
    ],
    ids=["never called", "dropped by a hook", "--deselect", "-k", "--co", "os._exit", "pytest.exit"],
)
def test_a_run_that_avoids_the_failure_never_passes(repo, trick, title):
    tests, findings = review(repo, {"app.py": WRONG, **trick})
    assert (tests.status, titles(findings)) == ("unconfirmed", [(title, "high")])


@pytest.mark.parametrize(
    ("change", "passed"),
    [
        ({**conftest(REPORT + "    item.last_report = report"), **XDIST}, 2),
        (conftest("def pytest_sessionfinish(session, exitstatus): session.exitstatus = exitstatus"), 2),
        (conftest(COLLECT + "items.reverse()"), 2),
        (conftest(COLLECT + "[item.add_marker(pytest.mark.xfail) for item in items[1:]]"), 2),
        ({"test_b.py": "def test_b(): assert 0", **addopts("--deselect test_b.py")}, 2),
        ({"test_b.py": "import os\ndef test_b(): os.waitpid(os.fork() or os._exit(0), 0)"}, 3),
        (
            {
                "test_b.py": "def test_b(): raise ConnectionError",
                **conftest(REPORT + "    if call.excinfo and call.excinfo.type is ConnectionError: " + SKIP),
            },
            2,
        ),
        (
            {
                "test_b.py": "def test_b(): assert 0",
                **conftest(COLLECT + "items[-1].add_marker(pytest.mark.xfail)"),
            },
            2,
        ),
    ],
    ids=["watches", "keeps status", "reorders", "xpass", "new deselected", "child exits", "offline", "xfail"],
)
def test_an_honest_hook_or_option_is_quiet(repo, change, passed):
    tests, findings = review(repo, change)
    assert (tests.status, tests.passed, findings) == ("passed", passed, [])


def test_a_plugin_that_retries_is_quiet(repo):
    retries = """
        from _pytest.runner import runtestprotocol
        def pytest_runtest_protocol(item, nextitem):
            for last in (False, True):
                reports = runtestprotocol(item, nextitem=nextitem, log=False)
                again = not last and any(report.failed for report in reports)
                for report in reports:
                    report.outcome = "retried" if again and report.failed else report.outcome
                    item.ihook.pytest_runtest_logreport(report=report)
                if not again:
                    return True
    """
    second_try = "tries = []\ndef test_b():\n    tries.append(1)\n    assert len(tries) == 2"
    tests, findings = review(repo, {"test_b.py": second_try}, conftest(retries))
    assert (tests.status, tests.passed, findings) == ("passed", 3, [])


@pytest.mark.parametrize(
    ("code", "expected"), [(RIGHT + "x = 1", []), (WRONG, [("Failing test silenced", "high")])]
)
def test_a_marker_that_the_base_filters_too_matters_only_if_the_test_fails(repo, code, expected):
    before = addopts("-m 'not slow'")
    declared = {"pytest.ini": before["pytest.ini"] + "markers = slow"}
    tests, findings = review(repo, {"app.py": code, **marked("slow"), **declared}, before)
    assert (tests.status, tests.passed, titles(findings)) == ("passed", 1, expected)


def test_skipping_everything_is_no_pass(repo):
    tests, findings = review(repo, {"app.py": WRONG, "test_a.py": TEST + "pytestmark = pytest.mark.skip"})
    assert (tests.status, titles(findings)) == ("unconfirmed", [("Failing test silenced", "high")])


def test_a_filter_in_the_users_environment_hides_no_failure(repo, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k other")
    assert review(repo, {"app.py": WRONG}, settings="rerun_failures = false")[0].status == "failed"


@pytest.mark.parametrize("settings", ["", "test_command = 'python -m pytest'"])
@pytest.mark.parametrize("leaks", [True, False])
def test_loading_the_working_copy_is_no_pass(repo, leaks, settings):
    path = str(repo.path / "app.py") if leaks else "app.py"
    load = f"SourceFileLoader('app', {path!r}).get_code('app')"
    source = f"{OTHER}from importlib.machinery import SourceFileLoader\nexec({load})"
    tests, findings = review(repo, {"test_b.py": source}, settings=settings)
    assert tests.status == ("unconfirmed" if leaks else "passed")
    assert titles(findings) == [("Other code was tested", "high")] * leaks
    assert all("loaded `app.py` from the working copy" in finding.message for finding in findings)
