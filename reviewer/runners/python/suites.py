"""The Python suites that a change calls for, each with the runner that its project uses."""

import os

from reviewer.model.results import Incomplete
from reviewer.reading.reading import Reading
from reviewer.runners.discovery import has_tests_in
from reviewer.runners.environment import for_tests
from reviewer.runners.pytest.own_calls import calls_left_out
from reviewer.runners.pytest.runner import Pytest
from reviewer.runners.python.affected import Affected
from reviewer.runners.python.interpreter import interpreter_for
from reviewer.runners.runner import RunnerOptions, Suite
from reviewer.runners.unittest.discovery import runner_for


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite | Incomplete]:
    """Return the suites of the projects that the change touches, and of those that depend on them."""
    if not has_tests_in(reading, "python"):
        return []
    found: list[Suite | Incomplete] = []
    for folder in sorted(reading.once(Affected).called_for):
        suite = _suite(reading, options, folder)
        found.append(suite)
        if isinstance(suite.runner, Pytest):
            found += calls_left_out(reading, suite.runner.own_calls, list(suite.covers))
    return found


def default_suites(reading: Reading, options: RunnerOptions) -> list[Suite]:
    """Return the suites for a change that calls for none, such as one to prose alone."""
    affected = reading.once(Affected)
    folders = sorted(affected.covers) or affected.monorepo.suites or ["."]
    return [_suite(reading, options, folder) for folder in folders]


def _suite(reading: Reading, options: RunnerOptions, folder: str) -> Suite:
    affected = reading.once(Affected)
    interpreter = interpreter_for(reading.change, folder, options.python, for_tests(os.environ))
    runner = runner_for(reading, folder, interpreter)
    if runner is None:
        runner = Pytest(reading, folder, interpreter, affected.monorepo.left_to_other_suites(folder))
    return Suite(runner, tuple(affected.covers.get(folder, ())))
