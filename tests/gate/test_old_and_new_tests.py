"""Each commit's tests on the other's code."""

import pytest

from reviewer.gate.refactoring import is_called_a_refactoring
from tests.gate.small_project import OTHER, RIGHT, TEST, WRONG, marked, not_done, review, titles, whole_review

CHANGED, SILENCED = [("Behaviour changed", "medium")], [("Failing test silenced", "high")]
UPDATED = TEST.replace("== 1", "== 2")
IDLE = {"test_b.py": "import app\ndef test_b(): assert app.f()"}
MORE_CODE = {"app.py": RIGHT + "x = 5\n"}


@pytest.mark.parametrize(
    ("edit", "expected", "words"),
    [
        ({"test_a.py": UPDATED}, CHANGED, "`app.f()` was `1` on the base. Now it is `2`."),
        ({"test_a.py": UPDATED.replace("test_f", "test_two")}, CHANGED, "In `test_a.py::test_f`, "),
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


def test_a_new_test_that_only_builds_the_same_objects_replaces_nothing(repo):
    code = "class Box:\n    def size(self): return {}\n    def weight(self): return 5\n"
    before = {
        "app.py": code.format(1),
        "test_a.py": "import app\ndef test_size(): assert app.Box().size() == 1",
    }
    after = {
        "app.py": code.format(2),
        "test_a.py": "import app\ndef test_weight(): assert app.Box().weight() == 5",
    }
    _, findings = review(repo, after, before, settings="new_tests = false")
    assert titles(findings) == SILENCED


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
    ("old_path", "test"),
    [
        ("shop/sums.py", "import shop.sums\ndef test_g(): assert shop.sums.g() == 1\n"),
        ("shop/sums.py", "from shop import sums\ndef test_g(): assert sums.g() == 1\n"),
        ("sums/core.py", "import sums.core\ndef test_g(): assert sums.core.g() == 1\n"),
    ],
    ids=["module", "module by name", "package"],
)
def test_a_moved_module_is_no_change_of_behaviour(repo, old_path, test):
    module = "def g(): return 1\n"
    before = {"shop/__init__.py": "", old_path: module, "test_b.py": test}
    after = {
        old_path: None,
        old_path.replace("sums", "totals"): module,
        "test_b.py": test.replace("sums", "totals"),
    }
    done = whole_review(repo, after, before)
    assert "old-test-fails" not in [finding.check for finding in done.findings]
    why = f"they import `{old_path}`, which the change moves"
    assert not_done(done) == [("running the base's tests on the new code", why)]


def test_a_name_that_is_lost_while_its_module_moves_is_still_reported(repo):
    kept = RIGHT + "# A line that lets git see the rename.\n" * 5
    before = {"app.py": kept + "def g(): return 1\n", "test_b.py": "from app import g\ndef test_g(): g()\n"}
    after = {"app.py": None, "app/__init__.py": kept, "test_b.py": None}
    _, (finding,) = review(repo, after, before)
    assert "cannot import name 'g'" in finding.message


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


@pytest.mark.parametrize(
    ("title", "adds_logic", "expected"),
    [
        ("Perform rounding on totals", False, False),
        ("Stylesheets get a hash", False, False),
        ("Extraction of totals", False, False),
        ("Extract the total from an invoice", True, False),
        ("Style the header", True, False),
        ("Extract a helper", False, True),
        ("perf(core): cache the total", True, True),
        ("style: sort the table", True, True),
        ("Simplify the total", True, True),
        ("A small refactoring", True, True),
    ],
)
def test_which_titles_claim_a_refactoring(title, adds_logic, expected):
    assert is_called_a_refactoring([title, "Add tests"], adds_logic) == expected


@pytest.mark.parametrize("title", ["Perform rounding on totals", "Extract the total from an invoice"])
def test_the_title_of_a_feature_silences_nothing(repo, title):
    _, (finding,) = review(repo, {**MORE_CODE, **IDLE}, message=title)
    assert finding.check == "test-proves-nothing"


def test_a_setting_for_one_folder_leaves_the_old_tests_of_another(repo):
    before = {"legacy/test_old.py": TEST, "test_a.py": OTHER, "unit/test_new.py": TEST}
    after = {"app.py": WRONG, "legacy/test_old.py": UPDATED, "unit/test_new.py": UPDATED}
    settings = 'new_tests = false\nchecks.old-test-fails = {"legacy/**" = "off"}'
    _, (finding,) = review(repo, after, before, settings=settings)
    assert (finding.path, "legacy" in finding.message) == ("unit/test_new.py", False)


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
    done = whole_review(repo, after, settings=f"{setting} = false")
    assert (done.tests.notes, not_done(done)) == ((), [(f"running {job}", f"`{setting}` is off")])
    assert {"old-test-fails", "test-proves-nothing"}.isdisjoint(finding.check for finding in done.findings)


def test_a_run_that_outlasts_its_budget_is_named_and_decides_nothing(repo):
    hangs = {"app.py": "import time\ndef f(): time.sleep(600)"}
    done = whole_review(repo, {"app.py": RIGHT, **IDLE}, hangs, settings="extra_run_timeout = 0.5")
    ((what, why),) = not_done(done)
    assert (done.tests.status, what) == ("passed", "running the new tests on the base's code")
    assert "`extra_run_timeout`" in why
    assert "test-proves-nothing" not in [finding.check for finding in done.findings]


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


def test_changed_results_are_shown_and_grouped_by_their_reason(repo):
    code = "def greet(name): return f'Hello, {name}'\ndef size(): return 1\ndef flag(): return True\n"
    tests = """
        from app import *
        import unittest
        def test_size():
            assert 1 == size()
        def test_ann():
            assert greet("Ann") == "Hello, Ann"
        class Greeting(unittest.TestCase):
            def test_bob(self):
                self.assertEqual(greet("Bob"), "Hello, Bob")
        def test_flag():
            assert flag() is True
    """

    def edited(text):
        return text.replace("Hello", "Hi").replace("1", "2").replace("True", "False")

    before = {"app.py": code, "test_a.py": tests}
    _, (finding,) = review(repo, {path: edited(text) for path, text in before.items()}, before)
    assert finding.message == (
        "In `test_a.py::test_size`, `size()` was `1` on the base. Now it is `2`. "
        "In `test_a.py::test_ann`, `greet(\"Ann\")` was `'Hello, Ann'` on the base. Now it is `'Hi, Ann'`. "
        "Likewise `test_a.py::Greeting::test_bob`. "
        "For other reasons, also `test_a.py::test_flag`."
    )
