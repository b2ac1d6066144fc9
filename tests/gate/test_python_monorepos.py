"""Which Python suites a change calls for, and for which files each speaks."""

import sys

import pytest

from reviewer.git.repository import Repository
from reviewer.measurement.changes import read_change
from reviewer.measurement.read import read
from reviewer.runners.python.suites import find_suites
from reviewer.runners.runner import RunnerOptions, Suite
from reviewer.settings import Settings

RIGHT, WRONG = "def f(): return 1\n", "def f(): return 2\n"


def library(name, packaging="", source=RIGHT):
    return {
        f"{name}/pyproject.toml": f'[project]\nname = "the-{name}"\n{packaging}',
        f"{name}/src/{name}/__init__.py": source,
    }


def project(name, packaging="", source=RIGHT):
    test = f"import {name}\ndef test_it(): assert {name}.f() == 1"
    return {**library(name, packaging, source), f"{name}/tests/test_it.py": test}


def changed(*names, source=WRONG):
    return {f"{name}/src/{name}/__init__.py": source for name in names}


def suites_of(repo, before, after):
    repo.change(before, after)
    change = read_change(Repository.open(repo.path), *repo.git("rev-parse", "main", "HEAD").split())
    found = find_suites(read(change, Settings()), RunnerOptions(sys.executable))
    return [suite for suite in found if isinstance(suite, Suite)]


def test_every_touched_project_runs_and_no_other(repo):
    edits = {**changed("a", source=RIGHT + "# One."), **changed("b", "c")}
    repo.change({**project("a"), **project("b"), **project("c"), **project("d")}, edits)
    tests = repo.review(history=False).tests
    assert (tests.status, tests.passed) == ("failed", 1)
    assert tests.failed == ("b/tests/test_it.py::test_it", "c/tests/test_it.py::test_it")


@pytest.mark.parametrize(
    "declaration",
    [
        {"app/pyproject.toml": '[project]\nname = "app"\ndependencies = ["The_Middle>=1"]'},
        {"app/pyproject.toml": '[tool.poetry.dependencies]\nthe-middle = {path = "../middle"}'},
        {"app/requirements.txt": "-e ../middle[fast]  # Ours."},
    ],
    ids=["name", "Poetry", "editable"],
)
def test_a_dependent_runs_on_the_checkouts_siblings(repo, declaration):
    middle = library("middle", 'dependencies = ["the-core"]', "from core import f")
    app = project("app", source="from middle import f")
    repo.change({**library("core"), **middle, **app, **declaration}, changed("core"))
    assert repo.review(history=False).tests.failed == ("app/tests/test_it.py::test_it",)


def test_a_deleted_project_breaks_its_dependent(repo):
    app = project("app", 'dependencies = ["the-core"]', "from core import f")
    repo.change({**library("core"), **app, **project("other")}, dict.fromkeys(library("core")))
    tests = repo.review(history=False).tests
    assert tests.status != "passed"
    assert "`app`" in tests.source
    assert "`other`" not in tests.source


def test_a_project_that_only_imports_another_depends_on_it(repo):
    before = {**library("core"), **project("app", source="from core import f"), **project("other")}
    (suite,) = suites_of(repo, before, changed("core"))
    assert ("`app`" in suite.runner.source, suite.covers) == (True, ("core/src/core/__init__.py",))


@pytest.mark.parametrize(
    ("root", "member"),
    [
        ("", ""),
        ("[tool.pytest.ini_options]", ""),
        ("[tool.pytest.ini_options]", "[tool.pytest.ini_options]"),
        ('[tool.pytest.ini_options]\ntestpaths = ["tests"]', ""),
        ('[tool.pytest.ini_options]\naddopts = "--ignore=a"', ""),
        ('[tool.pytest.ini_options]\ntestpaths = ["tests", "*/tests"]', "[tool.pytest.ini_options]"),
    ],
)
def test_a_members_test_runs_exactly_once(repo, root, member):
    own = {"pyproject.toml": root, "tests/test_root.py": "def test_root(): pass"}
    repo.change({**own, **project("a", member)}, {"tool.py": "", **changed("a")})
    tests = repo.review(history=False).tests
    assert (tests.passed, tests.failed) == (1, ("a/tests/test_it.py::test_it",))
    assert len(tests.failures) == 1


@pytest.mark.parametrize("others", [(), ("a",)])
def test_a_project_without_tests_borrows_no_pass(repo, others):
    repo.change({**project("a"), **library("b")}, changed("b", *others, source=RIGHT + "# One."))
    tests = repo.review(history=False).tests
    assert (tests.status, tests.passed) == ("unconfirmed", len(others))
    assert "no tests were found" in tests.reason
    assert "`b`" in tests.source


def test_a_workspaces_lock_file_calls_for_every_member(repo):
    before = {"pyproject.toml": "[tool.uv.workspace]", **project("a"), **project("b")}
    assert len(suites_of(repo, before, {"uv.lock": "version = 1"})) == 2


@pytest.mark.parametrize(
    ("path", "runs", "is_covered"),
    [
        ("shop/rates.json", True, True),
        ("shop/page.html", True, True),
        ("shop/query.sql", True, True),
        ("shop/start.sh", True, True),
        ("shop/fast.c", True, True),
        ("shop/static/cart.js", True, False),
        ("tool.go", True, False),
        ("web/cart.js", False, False),
        ("web/rates.json", False, False),
    ],
)
def test_what_pythons_suite_speaks_for(repo, path, runs, is_covered):
    before = {
        "setup.py": "Extension('fast')",
        "shop/__init__.py": "",
        "test_a.py": "",
        "web/package.json": "{}",
    }
    covers = [suite.covers for suite in suites_of(repo, before, {path: "1"})]
    assert (bool(covers), covers == [(path,)]) == (runs, is_covered)
