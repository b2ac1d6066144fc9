"""A pass never stands for tests that the change calls for and that did not run."""

import pytest

from tests.gate.small_project import PROJECT, RIGHT, TEST, WRONG, not_done, whole_review
from tests.gate.test_javascript_suites import HEADER, package, project
from tests.support.programs import search_path

ONLY_A = {"pytest.ini": "[pytest]\ntestpaths = test_a.py\n"}
EDITED = {"app.py": RIGHT + "def g(): return 0\n"}


def workflow(command):
    return {".github/workflows/ci.yml": f"jobs:\n  test:\n    steps:\n      - run: {command}\n"}


@pytest.fixture(autouse=True)
def node(monkeypatch):
    monkeypatch.setenv("PATH", search_path())


def test_a_new_test_file_that_pytest_does_not_collect_is_named(repo):
    tests = whole_review(repo, {"extra/test_new.py": "def test_new(): assert 0\n"}, ONLY_A).tests
    assert tests.status == "unconfirmed"
    assert "`extra/test_new.py`" in tests.reason


def test_a_new_test_file_outside_the_scripts_glob_is_named(repo):
    after = {"lib/new.test.js": HEADER + "test('new', () => assert.equal(1, 2))\n"}
    tests = repo.change(project("node --test *.test.js"), after).review().tests
    assert tests.status == "unconfirmed"
    assert "`lib/new.test.js`" in tests.reason


def test_a_helper_that_is_named_like_a_test_is_no_such_file(repo):
    assert whole_review(repo, {"test_helpers.py": "def helper(): pass\n"}).tests.status == "passed"


@pytest.mark.parametrize(
    ("own", "status"),
    [
        ({"Makefile": "test:\n\tpytest\n\tpytest -v extra\n"}, "unconfirmed"),
        ({"tox.ini": "[testenv]\ncommands = pytest --doctest-modules app.py\n"}, "unconfirmed"),
        ({"Makefile": "test:\n\tpip install pytest extra\n\tpytest --ignore extra test_a.py\n"}, "passed"),
        ({"Makefile": "test: unit slow\nunit:\n\tpytest\nslow: unit\n\tpytest extra\n"}, "unconfirmed"),
        ({"justfile": "test *args: slow\n  pytest {{args}}\nslow:\n  @pytest extra\n"}, "unconfirmed"),
        ({"noxfile.py": "def tests(session):\n    session.run('pytest', 'extra')\n"}, "unconfirmed"),
        ({"scripts/test": '#!/bin/sh\ncoverage run -m pytest extra "$@"\n'}, "unconfirmed"),
        ({"Makefile": "test:\n\tbash ci/all.sh\n", "ci/all.sh": "py.test extra\n"}, "unconfirmed"),
        ({"Makefile": "test:\n\tpython go.py\n", "go.py": "pytest.main(['extra'])\n"}, "unconfirmed"),
        ({"Makefile": "test:\n\tpytest\n\tpython -m doctest README.md\n"}, "unconfirmed"),
        ({"test.sh": "# pytest extra\necho Try pytest extra\npytest\n"}, "passed"),
        (workflow("pytest extra"), "passed"),
    ],
    ids=[
        *("folder", "doctests", "nothing more", "prerequisite", "just", "nox", "script", "started script"),
        *("pytest.main", "doctest module", "comment", "another job"),
    ],
)
def test_a_further_call_in_the_projects_own_command_is_named(repo, own, status):
    review = whole_review(repo, EDITED, {**ONLY_A, "extra/test_extra.py": TEST, **own})
    assert review.tests.status == status
    assert any("the tests of `py" in what for what, _ in not_done(review)) == (status == "unconfirmed")


@pytest.mark.parametrize(
    "own",
    [
        {"scripts/test.sh": 'pytest --doctest-modules --tb short "$@"\n'},
        {"pytest.ini": "[pytest]\ntestpaths = lib\n", **workflow("pytest -v --doctest-modules lib/")},
        {"release.py": "raise ValueError\n", **workflow("pytest --doctest-modules lib")},
    ],
    ids=["script", "workflow", "one folder of several"],
)
def test_the_doctests_of_the_projects_own_command_run(repo, own):
    source = 'def two():\n    """\n    >>> two()\n    2\n    """\n    return 2\n'
    after = {"lib/two.py": source.replace("return 2", "return 3")}
    before = {"lib/two.py": source, "lib/test_b.py": "def test_b(): pass\n", **own}
    tests = whole_review(repo, after, before).tests
    assert (tests.failed, tests.already_failing) == (("lib/two.py::two.two",), ())


def test_a_warning_fails_if_the_projects_own_command_says_so(repo):
    after = {"app.py": "import warnings\ndef f(): return warnings.warn('old') or 1\n"}
    before = {"tox.ini": "[testenv]\ncommands = pytest -W error {posargs}\n"}
    assert whole_review(repo, after, before).tests.failed == ("test_a.py::test_f",)


def test_parameters_that_vanish_are_a_new_skip(repo):
    test = "import app, pytest\n@pytest.mark.parametrize('n', app.CASES)\ndef test_n(n): assert n\n"
    before = {"app.py": RIGHT + "CASES = [1, 2]\n", "test_n.py": test}
    review = whole_review(repo, {"app.py": RIGHT + "CASES = []\n"}, before)
    assert review.tests.status == "unconfirmed"
    assert "Test no longer runs" in [finding.title for finding in review.findings]


def test_a_module_of_no_project_calls_for_every_suite(repo):
    before = {
        "shared/app.py": RIGHT,
        "a/pyproject.toml": "",
        "a/lib.py": "",
        "a/test_a.py": "def test_a(): pass",
    }
    before |= {"b/pytest.ini": "[pytest]\npythonpath = ../shared\n", "b/test_b.py": TEST}
    tests = repo.change(before, {"shared/app.py": WRONG, "a/lib.py": "A = 1\n"}).review().tests
    assert tests.failed == ("b/test_b.py::test_f",)


def test_data_that_javascript_reads_calls_for_its_suite(repo):
    test = HEADER + "test('limit', () => assert.equal(require('../shared/limits.json').most, 1))\n"
    before = {**PROJECT, "web/package.json": package("node --test"), "web/a.test.js": test}
    repo.change({**before, "shared/limits.json": '{"most": 1}'}, {"shared/limits.json": '{"most": 2}'})
    assert repo.review().tests.failed == ("web/a.test.js::limit",)


def test_data_that_python_reads_calls_for_its_suite(repo):
    test = "def test_limit(): assert '1' in open('web/limits.json').read()\n"
    before = {f"web/{path}": text for path, text in project().items()}
    repo.change({**before, "test_a.py": test, "web/limits.json": "1"}, {"web/limits.json": "2"})
    assert repo.review().tests.failed == ("test_a.py::test_limit",)


def test_a_step_that_leaves_the_script_takes_its_tests_along(repo):
    test = "it('works', () => expect(1).toBe(1))\n"
    before = {"package.json": package("vitest run unit && vitest run e2e"), "unit/a.test.js": test}
    repo.change({**before, "e2e/b.test.js": test}, {"package.json": package("vitest run unit")})
    (finding,) = [found for found in repo.review(tests=False).findings if found.check == "test-removed"]
    assert "`e2e/b.test.js`" in finding.message


def test_a_line_that_only_a_dependents_tests_run_has_run(repo):
    before = {
        "a/pyproject.toml": "[project]\nname = 'a'\n",
        "a/app.py": "",
        "a/test_a.py": "import app\ndef test_a(): pass\n",
        "b/pyproject.toml": "[project]\nname = 'b'\ndependencies = ['a']\n",
        "b/test_b.py": "import app\ndef test_b(): assert getattr(app, 'f', lambda: 1)()\n",
    }
    review = repo.change(before, {"a/app.py": "def f():\n    return 1\ndef g():\n    return 2\n"}).review()
    assert [found.line for found in review.findings if found.check == "untested-change"] == [4]
