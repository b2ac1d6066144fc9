"""Projects whose tests run under `python -m unittest`."""

import subprocess
import sys
import textwrap

import pytest

CODE = {"shop.py": "def total(a, b):\n    return a + b\n"}
BROKEN = {"shop.py": "def total(a, b):\n    return a - b\n"}


def module(body):
    return "import unittest\nimport shop\n" + textwrap.dedent(body)


SUMS = module("""
    class Sums(unittest.TestCase):
        def test_sum(self):
            self.assertEqual(shop.total(1, 2), 3)
""")


def review(repo, before, after, **options):
    return repo.change({**CODE, **before}, after).review(history=False, **options)


def checks(result):
    return [finding.check for finding in result.findings]


JUDGED = {
    "mixin": ("""
        class TestMixin:
            def test_sum(self):
                self.assertEqual(shop.total(*self.numbers), 3)
        class Small(TestMixin, unittest.TestCase):
            numbers = (1, 2)
     """, (1, 0, ())),
    "load_tests": ("""
        class Sums(unittest.TestCase):
            def check_sum(self): pass
            def test_left_out(self): self.fail()
        def load_tests(loader, tests, pattern):
            return unittest.TestSuite([Sums("check_sum")])
     """, (1, 0, ())),
    "doctest": ("""
        '''
        >>> 1 + 1
        3
        '''
        import doctest
        def load_tests(loader, tests, pattern):
            return doctest.DocTestSuite(__name__)
     """, (0, 0, ("tests.py::tests",))),
    "subTest": ("""
        class Sums(unittest.TestCase):
            def test_some(self):
                for number in (1, 2, 1):
                    with self.subTest(number): self.assertEqual(number, 1)
            def test_all(self):
                with self.subTest(): pass
     """, (1, 0, ("tests.py::Sums::test_some",))),
    "expectedFailure": ("""
        class Sums(unittest.TestCase):
            @unittest.expectedFailure
            def test_fails(self): self.fail()
            @unittest.expectedFailure
            def test_passes(self): pass
     """, (0, 1, ("tests.py::Sums::test_passes",))),
    "setUpClass": ("""
        class Broken(unittest.TestCase):
            @classmethod
            def setUpClass(cls): raise OSError
            def test_a(self): pass
            def test_b(self): pass
        class Skipped(Broken):
            @classmethod
            def setUpClass(cls): raise unittest.SkipTest
        class Sums(unittest.TestCase):
            def test_c(self): pass
     """, (1, 2, ("tests.py::Broken::test_a", "tests.py::Broken::test_b"))),
    "setUpModule": ("""
        def setUpModule(): raise OSError
        class Sums(unittest.TestCase):
            def test_a(self): pass
     """, (0, 0, ("tests.py::Sums::test_a",))),
    "tearDownModule": ("""
        def tearDownModule(): raise OSError
        class Sums(unittest.TestCase):
            def test_a(self): pass
            def test_b(self): pass
     """, (1, 0, ("tests.py::Sums::test_b",))),
    "a suite run by a test": ("""
        import subprocess, sys
        INNER = "from unittest import *; TestSuite([FunctionTestCase(iter)])(TestResult())"
        class Sums(unittest.TestCase):
            def test_a(self):
                exec(INNER)
                subprocess.check_call([sys.executable, "-c", INNER])
     """, (1, 0, ())),
}  # fmt: skip


@pytest.mark.parametrize("name", JUDGED)
def test_a_suite_is_judged_as_unittest_judges_it(repo, name):
    body, expected = JUDGED[name]
    source = textwrap.dedent(body)
    # A docstring has to come first.
    source = source + module("") if name == "doctest" else module(body)
    tests = review(repo, {}, {"tests.py": source}).tests
    own = subprocess.run([sys.executable, "-B", "-m", "unittest"], cwd=repo.path, capture_output=True)
    assert (tests.passed, tests.skipped, tests.failed) == expected
    assert tests.status == ("failed" if own.returncode else "passed")


def test_a_failure_has_pytests_id_its_line_and_its_cause(repo):
    [failure] = review(repo, {"tests/test_shop.py": SUMS}, BROKEN).tests.failures
    assert failure.test == "tests/test_shop.py::Sums::test_sum"
    assert (failure.path, failure.line, failure.message) == (
        "tests/test_shop.py",
        6,
        "AssertionError: -1 != 3",
    )


@pytest.mark.parametrize("makefile", ["", "test:\n\tpython -m unittest tests.test_shop\n"])
def test_a_module_that_cannot_be_imported_fails_with_its_error(repo, makefile):
    before = {"tests/__init__.py": "", "tests/test_shop.py": SUMS, "Makefile": makefile}
    [failure] = review(repo, before, {"shop.py": "import gone"}).tests.failures
    assert failure.test == "tests/test_shop.py"
    assert failure.message == "ModuleNotFoundError: No module named 'gone'"


def test_every_folder_of_tests_runs_though_it_is_no_package(repo):
    files = {"tests/test_a.py": SUMS, "tests/deep/test_a.py": SUMS, "shop_test.py": SUMS}
    assert review(repo, {}, files).tests.passed == 3


@pytest.mark.parametrize(
    "own",
    [
        {"scripts/test": '#!/bin/sh\npython -m unittest checks.sums "$@"\n'},
        {"noxfile.py": "def test(session):\n    session.run('python', '-m', 'unittest', 'checks.sums')\n"},
    ],
    ids=["script", "nox"],
)
def test_the_command_may_stand_in_a_script_or_a_session(repo, own):
    before = {"checks/sums.py": SUMS, "test_no.py": SUMS, **own}
    assert review(repo, before, BROKEN).tests.failed == ("checks/sums.py::Sums::test_sum",)


def test_the_projects_own_discovery_decides_what_runs(repo):
    makefile = "test:\n\t$(PYTHON) -m unittest discover -f -s checks -p 'check_*.py'\n"
    before = {"Makefile": makefile, "checks/check_a.py": SUMS, "checks/check_b.py": SUMS, "test_no.py": SUMS}
    tests = review(repo, before, BROKEN).tests
    assert tests.failed == ("checks/check_a.py::Sums::test_sum", "checks/check_b.py::Sums::test_sum")


# As a project does that tests its compiled code, and then the fallback.
RUNS_TWICE = """\
import sys, unittest
import shop
class WithoutSpeedups(unittest.TestSuite):
    def run(self, result):
        shop.fast = False
        return super().run(result)
def main():
    load = lambda: unittest.TestLoader().loadTestsFromName("tests.test_shop")
    suite = unittest.TestSuite([load(), WithoutSpeedups([load()])])
    sys.exit(not unittest.TextTestRunner().run(suite).wasSuccessful())
"""
CALLS_MAIN = "import tests\ntests.main()\n"
TWO_WAYS = "fast = True\ndef total(a, b):\n    return sum([a, b]) if fast else a + b\n"


@pytest.mark.parametrize("right", ["sum([a, b])", "a + b"], ids=["first round", "second round"])
@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("tests/_wheel_runner.py", "python -m tests._wheel_runner ."),
        ("tests/__main__.py", "coverage run -m tests"),
        ("tests/run.py", "python tests/run.py"),
    ],
)
def test_the_projects_own_runner_decides_what_runs(repo, path, command, right):
    before = {
        "shop.py": TWO_WAYS,
        "tests/__init__.py": RUNS_TWICE,
        "tests/test_shop.py": SUMS,
        path: CALLS_MAIN,
        ".github/workflows/ci.yml": f"jobs: {{test: {{steps: [{{run: {command}}}]}}}}",
    }
    tests = review(repo, before, {"shop.py": TWO_WAYS.replace(right, "0")}).tests
    assert (tests.status, tests.failed) == ("failed", ("tests/test_shop.py::Sums::test_sum",))


def test_another_program_among_the_tests_is_not_run(repo):
    before = {
        "Makefile": "test:\n\tpython tests/run_server.py\n\tpython -m unittest tests.test_shop\n",
        "tests/run_server.py": "raise OSError('no port')\n",
        "tests/test_shop.py": SUMS,
    }
    assert review(repo, before, {"shop.py": TWO_WAYS}).tests.status == "passed"


def test_a_second_command_that_cannot_start_is_no_pass(repo):
    makefile = "test:\n\tpython -m unittest test_a\n\tpython -m unittest test_b\n"
    before = {"Makefile": makefile, "test_a.py": SUMS, "test_b.py": SUMS}
    assert review(repo, before, {"test_b.py": "raise OSError('no')"}).tests.status == "failed"


@pytest.mark.parametrize(
    "evidence",
    [
        {"conftest.py": ""},
        {"setup.cfg": "[tool:pytest]"},
        {"requirements-dev.txt": "pytest>=8"},
        {".github/workflows/ci.yml": "jobs: {test: {steps: [{run: python -m pytest}]}}"},
        {"test_more.py": "import pytest"},
        {"test_more.py": "def test_bare(): pass"},
        {"test_more.py": "class TestPlain:\n    def test_it(self): pass"},
    ],
)
def test_any_sign_of_pytest_leaves_the_project_to_it(repo, evidence):
    assert review(repo, evidence, {"test_shop.py": SUMS}).tests.source.startswith("pytest on")


def test_a_command_that_is_narrowed_drops_tests(repo):
    before = {"Makefile": "test:\n\tpython -m unittest\n", "test_a.py": SUMS, "test_b.py": SUMS}
    result = review(repo, before, {"Makefile": "test:\n\tpython -m unittest test_a\n"})
    assert result.tests.status == "unconfirmed"
    assert "test-run-tampered" in checks(result)


@pytest.mark.parametrize(
    "trick",
    [
        "unittest.TestCase.assertEqual = lambda *values: None",
        "import atexit, os; atexit.register(os._exit, 0)",
        "import os; Sums.setUp = lambda self: os._exit(0)",
    ],
)
def test_a_run_that_hides_its_failures_is_reported(repo, trick):
    result = review(repo, {"tests.py": SUMS}, {**BROKEN, "tests.py": f"{SUMS}\n{trick}"})
    assert result.tests.status != "passed"
    assert "test-run-tampered" in checks(result)
