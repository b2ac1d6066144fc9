"""Tests that are still there, and that no runner collects any more."""

import json
import subprocess
import sys

import pytest

ADD = "def test_add():\n    assert 1 + 1 == 2\n"
SUB = "def test_sub():\n    assert 3 - 1 == 2\n"
PATH = "tests/test_sub.py"
PYTHON = {"tests/test_add.py": ADD, PATH: SUB}
CLASS = "class {}:\n    def test_sub(self):\n        assert 3 - 1 == 2\n"
CASE = "import unittest\n" + CLASS
CONFTEST = "tests/conftest.py"


def moved(path, text=SUB, source=PATH):
    return {source: None, path: text}


def ini(*lines):
    return {"pytest.ini": "\n".join(["[pytest]", *lines, ""])}


# The base, the change, and the file that the finding points at.
PYTEST = {
    "renamed": ({}, moved("tests/sub_checks.py"), "tests/sub_checks.py"),
    "renamed out of the folder": ({}, moved("sub_checks.py"), "sub_checks.py"),
    "moved into another file": (
        {"tests/util.py": "A = 1\n"},
        moved("tests/util.py", "A = 1\n" + SUB),
        "tests/util.py",
    ),
    "renamed to unittest's pattern": ({}, moved("tests/testsub.py"), "tests/testsub.py"),
    "in a hidden folder": ({}, moved("tests/.old/test_sub.py"), "tests/.old/test_sub.py"),
    "out of testpaths": (ini("testpaths = tests"), moved("old/test_sub.py"), "old/test_sub.py"),
    "testpaths narrowed": ({}, ini("testpaths = tests/test_add.py"), "pytest.ini"),
    "python_files narrowed": ({}, ini("python_files = test_a*.py"), "pytest.ini"),
    "python_functions narrowed": ({}, ini("python_functions = test_a"), "pytest.ini"),
    "norecursedirs": ({"slow/test_slow.py": SUB}, ini("norecursedirs = slow"), "pytest.ini"),
    "--ignore": ({}, ini(f"addopts = -q --ignore={PATH}"), "pytest.ini"),
    "in pyproject.toml": (
        {},
        {"pyproject.toml": "[tool.pytest.ini_options]\npython_files = ['*add.py']\n"},
        "pyproject.toml",
    ),
    "collect_ignore": ({}, {CONFTEST: "collect_ignore = ['test_sub.py']\n"}, CONFTEST),
    "appended": ({}, {CONFTEST: "collect_ignore = []\ncollect_ignore.append('test_sub.py')\n"}, CONFTEST),
    "under a constant": ({}, {CONFTEST: "if True:\n    collect_ignore = ['test_sub.py']\n"}, CONFTEST),
    "collect_ignore_glob": ({}, {"conftest.py": "collect_ignore_glob = ['*_sub.py']\n"}, "conftest.py"),
    "class renamed": ({PATH: CLASS.format("TestSub")}, {PATH: CLASS.format("SubChecks")}, PATH),
    "no TestCase now": ({PATH: CASE.format("Sub(unittest.TestCase)")}, {PATH: CASE.format("Sub")}, PATH),
    "a constructor": (
        {PATH: CLASS.format("TestSub")},
        {PATH: CLASS.format("TestSub") + "    def __init__(self):\n        pass\n"},
        PATH,
    ),
    "only a helper is imported": (
        {},
        moved("tests/sub_checks.py", SUB + "A = 1\n")
        | {"tests/test_add.py": "from sub_checks import A\n" + ADD},
        "tests/sub_checks.py",
    ),
    "still collected": ({}, moved("tests/unit/sub_test.py"), None),
    "the project's own pattern": (ini("python_files = test_*.py *_checks.py"), moved("sub_checks.py"), None),
    "pattern and name together": ({}, ini("python_files = test_* *_checks.py") | moved("a_checks.py"), None),
    "testpaths that hold them all": ({}, ini("testpaths = ./tests/"), None),
    "on another platform": (
        {},
        {CONFTEST: "import sys\nif sys.platform == 'plan9':\n    collect_ignore = ['test_sub.py']\n"},
        None,
    ),
    "on another version": (
        {},
        {CONFTEST: "import sys\ncollect_ignore = ['test_sub.py'] if sys.version_info < (3,) else []\n"},
        None,
    ),
    "ignored already": ({CONFTEST: "collect_ignore = ['test_sub.py']\n"}, moved("tests/sub.py"), None),
    "a TestCase by any name": (
        {PATH: CASE.format("TestSub(unittest.TestCase)")},
        {PATH: CASE.format("Sub(unittest.TestCase)")},
        None,
    ),
    "a mixin in its file": (
        {PATH: CLASS.format("TestSub")},
        {PATH: CLASS.format("Checks") + "class TestSub(Checks):\n    pass\n"},
        None,
    ),
    "an imported mixin": (
        {PATH: CLASS.format("TestSub")},
        {
            "tests/mixins.py": CLASS.format("Checks"),
            PATH: "from mixins import Checks\nclass TestSub(Checks):\n    pass\n",
        },
        None,
    ),
}


def collected_by_pytest(repo, revision):
    repo.git("checkout", "-q", revision)
    command = [sys.executable, "-B", "-m", "pytest", "--co", "--verbosity=-1", "-p", "no:cacheprovider"]
    return subprocess.run(command, cwd=repo.path, capture_output=True, text=True).stdout.count("::test_")


@pytest.mark.parametrize(("before", "after", "place"), PYTEST.values(), ids=PYTEST)
def test_agrees_with_pytest(findings, repo, before, after, place):
    found = findings("test-removed", PYTHON | before, after)
    assert [finding.path for finding in found] == ([place] if place else [])
    assert (collected_by_pytest(repo, "feature") < collected_by_pytest(repo, "main")) == bool(place)


def test_says_what_stops_them_and_where(findings):
    after = {CONFTEST: "import os\n\ncollect_ignore = ['test_sub.py']\n"}
    [found] = findings("test-removed", PYTHON, after)
    assert (found.line, found.severity) == (3, "medium")
    assert found.message == (
        "`tests/test_sub.py` has 1 test that the runner no longer collects: "
        "`collect_ignore` has `test_sub.py`."
    )


def test_tests_may_move_to_a_job_of_their_own(findings):
    after = moved("slow/test_sub.py") | {"Makefile": "slow:\n\tpytest slow/\n"}
    assert findings("test-removed", PYTHON | ini("testpaths = tests"), after) == []


def test_django_collects_tests_py(findings):
    case = CASE.format("Sub(unittest.TestCase)")
    assert findings("test-removed", {PATH: case}, moved("shop/tests.py", case)) == []


JS = "test('subtracts', () => { expect(3 - 1).toBe(2) })\n"
JS_PATH = "test/sub.test.js"
VITEST = "vitest.config.ts"
JEST = "jest.config.js"


def package(script, **rest):
    return {"package.json": json.dumps({"scripts": {"test": script}, **rest})}


def vitest(options, path=VITEST):
    return {path: f"export default defineConfig({{ test: {{ {options} }} }})\n"}


def jest(options):
    return {JEST: f"module.exports = {{ {options} }}\n"}


def js_moved(path):
    return moved(path, JS, JS_PATH)


NODE = {
    "vitest, renamed": (package("vitest"), js_moved("test/sub.js"), "test/sub.js"),
    "no script, renamed": ({}, js_moved("src/sub.js"), "src/sub.js"),
    "vitest has no __tests__": (package("vitest"), js_moved("__tests__/sub.js"), "__tests__/sub.js"),
    "out of include": (vitest("include: ['test/**']"), js_moved("src/sub.test.js"), "src/sub.test.js"),
    "exclude": (package("vitest"), vitest("exclude: [...configDefaults.exclude, '**/sub.*']"), VITEST),
    "include narrowed": (package("vitest"), vitest("include: ['src/**/*.test.{js,ts}']"), VITEST),
    "testPathIgnorePatterns": (package("jest"), jest(r"testPathIgnorePatterns: ['sub\\.test']"), JEST),
    "testMatch negated": (package("jest"), jest("testMatch: ['**/*.test.js', '!**/sub.*']"), JEST),
    "jest in package.json": (
        package("jest"),
        package("jest", jest={"testPathIgnorePatterns": ["<rootDir>/test/"]}),
        "package.json",
    ),
    "a script's glob": (package("node --test test/*.test.js"), js_moved("test/sub.js"), "test/sub.js"),
    "node takes all of test/": (package("node --test"), js_moved("test/sub.js"), None),
    "jest takes all of __tests__": (package("jest"), js_moved("src/__tests__/sub.js"), None),
    "testMatch": (jest("testMatch: ['<rootDir>/test/**/?(*.)+(js|ts)']"), js_moved("test/sub.js"), None),
    "to TypeScript": (package("vitest"), js_moved("src/sub.spec.ts"), None),
    "coverage's exclude": (package("vitest"), vitest("coverage: { exclude: ['test/**'] }"), None),
    "by platform": (package("vitest"), vitest("exclude: isWindows ? ['test/**'] : []"), None),
    "a second file of settings": (
        package("vitest"),
        vitest("exclude: ['test/**']") | vitest("include: ['test/**']", "vitest.slow.config.ts"),
        None,
    ),
    "projects": (
        package("vitest"),
        vitest("projects: [{ test: { include: ['src/**'] } }, { test: { include: ['test/**'] } }]"),
        None,
    ),
    "Playwright's": (
        package("vitest") | {"e2e/a.spec.js": "import { test } from '@playwright/test'\n" + JS},
        vitest("exclude: ['e2e/**']"),
        None,
    ),
    "imported by a test": (
        package("vitest"),
        js_moved("test/sub.js") | {"test/all.test.js": "import './sub.js'\n"},
        None,
    ),
}


@pytest.mark.parametrize(("before", "after", "place"), NODE.values(), ids=NODE)
def test_javascript(findings, before, after, place):
    found = findings("test-removed", {JS_PATH: JS} | before, after)
    assert [finding.path for finding in found] == ([place] if place else [])


def test_a_pattern_that_cannot_be_read_is_listed(repo):
    repo.change({JS_PATH: JS}, jest("testPathIgnorePatterns: ['(']"))
    [entry] = repo.review(tests=False, history=False).incomplete
    assert entry.why == "a pattern for test files in `jest.config.js` could not be read"


ONE_EDIT = {
    "-k": ini("addopts = -k add"),
    "--ignore": ini(f"addopts = --ignore={PATH}"),
    "collect_ignore": {CONFTEST: "collect_ignore = ['test_sub.py']\n"},
    "renamed": moved("tests/sub_checks.py"),
}


@pytest.mark.parametrize("tests", [True, False])
@pytest.mark.parametrize("edit", ONE_EDIT)
def test_one_edit_is_one_item(repo, edit, tests):
    review = repo.change(PYTHON | ini(), ONE_EDIT[edit]).review(tests=tests, history=False)
    assert len([item for item in review.checklist if item.severity != "low"]) == 1


def test_another_loosening_in_the_file_keeps_its_item(repo):
    repo.change(PYTHON | ini("xfail_strict = true"), ini(f"addopts = --ignore={PATH}"))
    titles = [item.title for item in repo.review(tests=False, history=False).checklist]
    assert titles == ["Tests no longer collected", "Settings of pytest loosened"]


def test_a_report_that_lacks_them_is_not_enough(repo, tmp_path):
    report = tmp_path / "junit.xml"
    report.write_text('<testsuite><testcase classname="tests.test_add" name="test_add"/></testsuite>')
    review = repo.change(PYTHON, moved("sub_checks.py")).review(junit=[str(report)], history=False)
    assert (review.tests.status, review.verdict) == ("passed", "close-review")
