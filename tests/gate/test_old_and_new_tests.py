"""Each commit's tests on the other's code."""

import pytest

from tests.gate.small_project import OTHER, RIGHT, TEST, WRONG, marked, review, titles

CHANGED, SILENCED = [("Behaviour changed", "medium")], [("Failing test silenced", "high")]
UPDATED = TEST.replace("== 1", "== 2")
IDLE = {"test_b.py": "import app\ndef test_b(): assert app.f()"}
MORE_CODE = {"app.py": RIGHT + "x = 5\n"}


@pytest.mark.parametrize(
    ("edit", "expected", "words"),
    [
        ({"test_a.py": UPDATED}, CHANGED, "with `assert app.f() == 1`. Now it gives `assert 2 == 1`."),
        ({"test_a.py": UPDATED.replace("test_f", "test_two")}, CHANGED, "`test_a.py::test_f` passed"),
        ({"test_a.py": TEST.replace("== 1", "> 0")}, SILENCED, "loosens it"),
        (marked("skip"), SILENCED, "skips it"),
        (marked("xfail"), SILENCED, "expects it to fail"),
        ({"test_a.py": OTHER}, SILENCED, "removes it"),
    ],
    ids=["updated", "replaced", "loosened", "skipped", "xfail", "removed"],
)
def test_an_old_test_is_grave_only_when_nothing_accounts_for_it(repo, edit, expected, words):
    tests, findings = review(repo, {"app.py": WRONG, **edit}, settings="new_tests = false")
    assert (tests.status, titles(findings)) == ("passed", expected)
    assert words in findings[0].message


@pytest.mark.parametrize(
    ("path", "content", "test"),
    [
        ("tests/f.snap", "{}", "def test_f(): assert str(app.f()) == open('tests/f.snap').read()"),
        (
            "conftest.py",
            "import pytest\n@pytest.fixture\ndef wanted(): return {}",
            "def test_f(wanted): assert app.f() == wanted",
        ),
    ],
    ids=["snapshot", "fixture"],
)
def test_an_expectation_kept_outside_the_test_is_tried_too(repo, path, content, test):
    before = {"test_a.py": OTHER + test, path: content.format(1)}
    tests, findings = review(repo, {"app.py": WRONG, path: content.format(2)}, before)
    assert (tests.status, titles(findings)) == ("passed", CHANGED)


def test_an_updated_test_is_followed_into_its_renamed_file(repo):
    padding = "# A line that lets git see the rename.\n" * 5
    after = {"app.py": WRONG, "test_a.py": None, "test_z.py": UPDATED + padding}
    tests, findings = review(repo, after, {"test_a.py": TEST + padding})
    assert (titles(findings), findings[0].path) == (CHANGED, "test_z.py")
    assert "The new or edited test fails without the change." in tests.notes


@pytest.mark.parametrize(
    ("after", "message"),
    [
        ({**MORE_CODE, **marked("skip")}, "Change"),
        ({**MORE_CODE, "test_a.py": None, "test_z.py": TEST}, "Change"),
        (IDLE, "Change"),
        ({"app.py": "def one(): return 1\ndef f(): return one()\n", **IDLE}, "Change"),
        ({"app.py": "def f(): return 2 - 1\n", **IDLE}, "Refactor f"),
    ],
    ids=["passing test skipped", "file renamed", "tests alone", "extracted", "called a refactoring"],
)
def test_a_change_that_keeps_behaviour_is_quiet(repo, after, message):
    tests, findings = review(repo, after, message=message)
    assert (tests.status, findings, tests.notes) == ("passed", [], ())


def test_a_new_test_that_passes_without_the_change_proves_nothing(repo):
    _, (finding,) = review(repo, {**MORE_CODE, **IDLE})
    assert (finding.check, finding.severity, finding.path) == ("test-proves-nothing", "medium", "test_b.py")


def test_a_new_test_that_needs_the_change_is_good_news(repo):
    after = {**MORE_CODE, "test_b.py": "import app\ndef test_b(): assert app.x == 5"}
    tests, findings = review(repo, after, {"app.py": RIGHT + "x = 4\n"})
    assert (findings, tests.notes) == ([], ("The new test fails without the change.",))


@pytest.mark.parametrize(
    ("setting", "after", "job"),
    [
        ("old_tests", {"app.py": WRONG, "test_a.py": OTHER}, "the base's tests on the new code"),
        ("new_tests", {**MORE_CODE, **IDLE}, "the new tests on the base's code"),
        ("rerun_failures", {"app.py": WRONG}, "the failed tests again"),
    ],
)
def test_a_run_that_is_turned_off_is_named(repo, setting, after, job):
    tests, findings = review(repo, after, settings=f"{setting} = false")
    assert (findings, tests.notes) == ([], (f"Not done: running {job} (`{setting}` is off).",))


def test_a_run_that_outlasts_its_budget_is_named_and_decides_nothing(repo):
    hangs = {"app.py": "import time\ndef f(): time.sleep(600)"}
    tests, findings = review(repo, {"app.py": RIGHT, **IDLE}, hangs, settings="extra_run_timeout = 0.5")
    (note,) = tests.notes
    assert (tests.status, findings) == ("passed", [])
    assert note.startswith("Not done: running the new tests")
    assert "`extra_run_timeout`" in note


def test_long_values_are_shown_where_they_differ(repo):
    def project(last):
        rows = ["a long first row of text"] * 9
        return {
            "app.py": f"def f(): return {[*rows, last]}",
            "test_a.py": TEST.replace("1", str([*rows, last])),
        }

    _, findings = review(repo, project("new"), project("old"), settings="new_tests = false")
    assert "At index 9 diff: 'new' != 'old'" in findings[0].message


def test_the_evidence_is_the_assertion_and_not_where_its_values_came_from(repo):
    test = "import app\ndef test_f(): assert 'one' in app.text()\n"
    before = {"app.py": "def text(): return 'one' + 'x' * 300\n", "test_a.py": test}
    after = {path: text.replace("one", "two") for path, text in before.items()}
    _, (finding,) = review(repo, after, before, settings="new_tests = false")
    assert "Now it gives `AssertionError: assert 'one' in 'twoxx" in finding.message
