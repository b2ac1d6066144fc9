"""A pytest plugin that tells the tracer which test, or which shared fixture, is running.

This file is copied beside the tests as `reviewer_tracing_plugin.py`. It runs under the project's interpreter,
from Python 3.8 and pytest 7 up, and imports nothing of reviewer.
PYTEST_DONT_REWRITE spares each run the search for assertions here.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

import pytest

_tracer = sys.modules["reviewer_tracing"].tracer
_tracer.follow_tests()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: Any) -> Iterator[None]:
    _tracer.begin_test()
    yield
    _tracer.end_test(item.nodeid)


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef: Any) -> Iterator[None]:
    if fixturedef.scope == "function":
        yield
        return
    _tracer.shared_fixtures += 1
    _tracer.forget()
    yield
    _tracer.shared_fixtures -= 1
