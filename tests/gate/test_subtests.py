"""A test is skipped only if all its subtests are, and fails if any does."""

import pytest

CASES = """
import unittest

class Cases(unittest.TestCase):
    def go_through(self, *fates):
        for fate in fates:
            with self.subTest(fate):
                if fate == "skip":
                    self.skipTest("not here")
                self.assertEqual(fate, "pass")

    def test_skip_first(self): self.go_through("skip", "pass")
    def test_skip_last(self): self.go_through("pass", "skip")
    def test_skip_all(self): self.go_through("skip", "skip")
    def test_fail(self): self.go_through("skip", "fail", "pass")
"""
WITH_THE_FIXTURE = """
import pytest

def test_fixture(subtests):
    with subtests.test():
        pass
    with subtests.test():
        pytest.skip()
"""


@pytest.mark.parametrize(
    ("files", "passed"),
    [
        ({"pytest.ini": "[pytest]\n", "test_fixture.py": WITH_THE_FIXTURE}, 3),
        ({"Makefile": "test:\n\tpython -m unittest\n"}, 2),
    ],
    ids=["pytest", "unittest"],
)
def test_one_skipped_subtest_does_not_skip_its_test(repo, files, passed, request):
    settings = {"reviewer.toml": "rerun_failures = false\n"}
    tests = repo.change({**settings, **files}, {"test_cases.py": CASES}).review().tests

    assert request.node.callspec.id in tests.source
    assert (tests.passed, tests.skipped, tests.failed) == (passed, 1, ("test_cases.py::Cases::test_fail",))
