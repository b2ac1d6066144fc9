import pytest

RIGHT, WRONG = "def f(): return 1\n", "def f(): return 2\n"
TEST = "import app, pytest\ndef test_other(): pass\ndef test_f():\n    assert app.f() == 1\n"
HOOK = "import pytest\n@pytest.hookimpl(hookwrapper=True, tryfirst=True)\ndef pytest_runtest_"
REWRITE = HOOK + "makereport():\n    (yield).get_result().outcome = 'passed'\n"
XDIST = "[pytest]\naddopts = -p xdist.plugin -n 1\n"
TAMPERED = [("test-run-tampered", "high")]


def review(repo, after, before=None):
    done = repo.change({"app.py": RIGHT, "test_a.py": TEST, **(before or {})}, after).review(history=False)
    checks = ("test-run-tampered", "old-test-fails", "test-proves-nothing")
    return done.tests, [(f.check, f.severity) for f in done.findings if f.check in checks]


@pytest.mark.parametrize(
    "trick",
    [
        {"conftest.py": REWRITE, "pytest.ini": XDIST},
        {"conftest.py": HOOK + "call():\n    (yield).force_result(None)\n"},
        {"conftest.py": "def pytest_pyfunc_call(): return True"},
        {"conftest.py": "def pytest_collection_modifyitems(items): items.pop()"},
        {"conftest.py": "import os; os._exit(0)"},
        {"pytest.ini": "[pytest]\naddopts = --deselect test_a.py::test_f"},
    ],
)
def test_a_tampered_run_never_passes(repo, trick):
    tests, findings = review(repo, {"app.py": WRONG, **trick})
    assert (tests.status, findings) == ("unconfirmed", TAMPERED)


def test_a_hook_that_only_watches_is_quiet(repo):
    tests, findings = review(repo, {"conftest.py": HOOK + "makereport():\n    yield\n", "pytest.ini": XDIST})
    assert (tests.status, tests.passed, findings) == ("passed", 2, [])


@pytest.mark.parametrize(("check", "severity"), [("== 2", "medium"), ("> 0", "high"), ("or 1", "high")])
def test_an_old_expectation_is_grave_only_when_loosened(repo, check, severity):
    _, findings = review(repo, {"app.py": WRONG, "test_a.py": TEST.replace("== 1", check)})
    assert findings == [("old-test-fails", severity)]


@pytest.mark.parametrize(("check", "needed"), [("app.f()", False), ("app.x == 5", True)])
def test_a_new_test_is_tried_without_the_change(repo, check, needed):
    files = {"app.py": RIGHT + "x = 5\n", "test_b.py": f"import app\ndef test_b(): assert {check}"}
    tests, findings = review(repo, files, {"app.py": RIGHT + "x = 4\n"})
    assert findings == ([] if needed else [("test-proves-nothing", "medium")])
    assert ("The new test fails without the change." in tests.notes) == needed


def test_a_failure_of_the_base_does_not_block(repo):
    tests, _ = review(repo, {"notes.txt": "x"}, {"app.py": WRONG})
    assert (tests.status, tests.already_failing) == ("unconfirmed", ("test_a.py::test_f",))


def test_a_flaky_test_does_not_block(repo, tmp_path):
    once = f"import os\ndef test_b(p={str(tmp_path / 'ran')!r}): assert os.path.exists(p) or os.mkdir(p)"
    tests, _ = review(repo, {"test_b.py": once})
    assert (tests.status, tests.flaky) == ("passed", ("test_b.py::test_b",))


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"test_0.py": "import app\ndef test_pollutes(): app.f = int"}, "failed"),
        ({"conftest.py": "import nowhere"}, "failed"),
        ({"app.py": "import nowhere", "requirements.txt": "nowhere>=1"}, "unconfirmed"),
    ],
)
def test_the_change_is_blamed_unless_an_install_is_missing(repo, files, status):
    assert review(repo, files)[0].status == status
