"""The Python suites that a change calls for, each with the runner that its project uses."""

import os

from reviewer.model.results import Incomplete
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.runners.environment import for_tests
from reviewer.runners.pytest.runner import Pytest
from reviewer.runners.python.affected import Affected
from reviewer.runners.python.interpreter import interpreter_for
from reviewer.runners.python.project import project_of
from reviewer.runners.runner import RunnerOptions, Suite
from reviewer.runners.unittest.discovery import runner_for


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite | Incomplete]:
    """Return the suites of the projects that the change touches, and of those that depend on them."""
    affected = reading.once(Affected)
    if not affected.monorepo.suites:
        return []
    found: list[Suite | Incomplete] = []
    for folder in sorted(affected.called_for):
        found.append(_suite(reading, options, folder))
    for project, paths in affected.untested.items():
        place = "the repository's root" if project == "." else code(project)
        why = "it has none, and no project with tests depends on it"
        found.append(Incomplete(what=f"running the tests of {place}", why=why, paths=tuple(paths)))
    return found


def default_suites(reading: Reading, options: RunnerOptions) -> list[Suite]:
    """Return the likeliest suite for a change that calls for none, such as one to prose alone."""
    return [_suite(reading, options, project_of(reading.change))]


def _suite(reading: Reading, options: RunnerOptions, folder: str) -> Suite:
    interpreter = interpreter_for(reading.change, folder, options.python, for_tests(os.environ))
    runner = runner_for(reading, folder, interpreter) or Pytest(reading, folder, interpreter)
    return Suite(runner, tuple(reading.once(Affected).covers[folder]))
