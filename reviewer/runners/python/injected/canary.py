"""The test that must fail. It stands alone, since pytest parses the whole file of a failure to show it.

This file is copied beside the tests as `reviewer_canary.py`.
"""


def must_fail() -> None:
    raise AssertionError("this test fails on purpose")
