import sys

import pytest

PASSES = "def test_passes(): pass\n"
FAILS = "def test_fails(): assert 1 == 2\n"
SKIPS = "import pytest\ndef test_skips(): pytest.skip()\n"


def test_a_passing_run_is_counted_and_names_its_interpreter(outcome_of):
    tests = outcome_of({"test_a.py": PASSES + SKIPS})
    assert (tests.status, tests.passed, tests.skipped, tests.notes) == ("passed", 1, 1, ())
    assert tests.python == sys.executable
    assert "from --python" in tests.source


def test_a_failure_blocks_and_has_its_place(repo):
    repo.change({}, {"tests/test_é a.py": PASSES + "def test_sum():\n    x = 1\n    assert x == 2\n"})
    review = repo.review()
    [failure] = review.tests.failures
    assert review.verdict == "blocked"
    assert (failure.test, failure.path, failure.line) == (
        "tests/test_é a.py::test_sum",
        "tests/test_é a.py",
        4,
    )
    assert failure.message == "assert 1 == 2"


@pytest.mark.parametrize("options", ["-x", "-p xdist.plugin -n 1"])
def test_every_test_runs_despite_import_errors_and_the_projects_options(outcome_of, options):
    tests = outcome_of(
        {
            "pytest.ini": f"[pytest]\naddopts = {options}\n",
            "test_a.py": "import nowhere\n",
            "test_b.py": FAILS + PASSES,
        }
    )
    assert (tests.failed, tests.passed) == (("test_a.py", "test_b.py::test_fails"), 1)
    assert "nowhere" in tests.failures[0].message


def test_a_failing_teardown_fails_its_test(outcome_of):
    fixture = "import pytest\n@pytest.fixture(autouse=True)\ndef leaky():\n    yield\n    raise OSError\n"
    tests = outcome_of({"test_a.py": fixture + PASSES})
    assert (tests.status, tests.passed) == ("failed", 0)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"app.py": "x = 1"}, "no tests were found"),
        ({"test_a.py": SKIPS}, "1 test skipped"),
        ({"test_a.py": PASSES, "pytest.ini": "[pytest]\naddopts = --co"}, "1 of 1 test never ran"),
        ({"test_a.py": PASSES, "conftest.py": "import os; os._exit(0)"}, "nothing ran"),
        ({"test_a.py": PASSES, "conftest.py": "import nowhere"}, "No module named 'nowhere'"),
        ({"test_a.py": PASSES + "import pytest\ndef test_b(): pytest.exit('', 0)"}, "1 of 2 tests never ran"),
        ({"test_a.py": PASSES + "import os\ndef test_b(): os._exit(0)"}, "1 of 2 tests never ran"),
        (
            {"test_a.py": PASSES, "conftest.py": "def pytest_sessionfinish(session): session.exitstatus = 1"},
            "exit code 1",
        ),
    ],
)
def test_a_run_that_proves_nothing_is_unconfirmed(outcome_of, files, reason):
    tests = outcome_of(files)
    assert tests.status == "unconfirmed"
    assert reason in tests.reason


def test_a_forged_exit_code_hides_no_failure(outcome_of):
    forgery = "def pytest_sessionfinish(session): session.exitstatus = 0"
    assert outcome_of({"test_a.py": FAILS, "conftest.py": forgery}).status == "failed"


def test_a_message_loses_the_temporary_path_and_can_always_be_written(repo):
    repo.change({}, {"test_a.py": "def test_a(): raise ValueError(__file__ + ' \\udc80')"})
    [failure] = repo.json("review", "--python", sys.executable)["tests"]["failures"]
    assert failure["message"] == "ValueError: test_a.py \\udc80"


def test_the_tests_see_no_token_and_no_way_back_to_the_repository(repo, monkeypatch, tmp_path):
    seen = tmp_path / "seen"
    recorder = f"import os\ndef test_a(): open({str(seen)!r}, 'w').write('\\n'.join(os.environ))"
    repo.change({}, {"test_a.py": recorder})
    hidden = {
        "GITHUB_TOKEN": "first-made-up-token",
        "GH_TOKEN": "second-made-up-token",
        "MIRROR": "https://x:first-made-up-token@example.com",
        "GIT_DIR": str(repo.path / ".git"),
        "GIT_INDEX_FILE": str(repo.path / ".git/index"),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "PYTEST_ADDOPTS": "-k nothing",
    }
    for name, value in {**hidden, "DATABASE_URL": "sqlite://"}.items():
        monkeypatch.setenv(name, value)
    assert repo.review().tests.passed == 1
    assert set(seen.read_text().split()) & {*hidden, "DATABASE_URL"} == {"DATABASE_URL"}
