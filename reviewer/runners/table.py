"""The runners, and which suites a change calls for."""

from collections.abc import Callable, Sequence

from reviewer.model.results import Incomplete
from reviewer.reading.reading import Reading
from reviewer.runners import command, configured, junit, unknown
from reviewer.runners.go import runner as go
from reviewer.runners.node import runner as node
from reviewer.runners.python import suites as python
from reviewer.runners.runner import Ability, RunnerOptions, Suite

# It returns the suites to run, and those that the change calls for and that it cannot run.
Discovery = Callable[[Reading, RunnerOptions], Sequence[Suite | Incomplete]]

_OWN_RUNNERS: list[Discovery] = [python.find_suites, node.find_suites, go.find_suites]
# The first row that finds anything decides. Within a row, every suite runs.
DISCOVERIES: list[list[Discovery]] = [
    [junit.find_suites],
    [command.find_suites],
    [*_OWN_RUNNERS, unknown.find_suites],
    [python.default_suites],
]


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite | Incomplete]:
    """Return the suites that the settings name, and those that the remaining files call for."""
    named = configured.find_suites(reading, options)
    rest = configured.left_over(reading, named)
    if named and all(file.role == "docs" for file in rest.files):
        return list(named)
    return [*named, *_discover(rest, options)]


def find_suites_beside(reading: Reading, options: RunnerOptions, given: Suite) -> list[Suite]:
    """Return the suites that we can run ourselves, for the files that a report or a command speaks for."""
    found: list[Suite | Incomplete] = []
    for discover in _OWN_RUNNERS:
        found += discover(reading, options)
    suites = []
    for suite in found:
        if not isinstance(suite, Suite) or Ability.SELECT_TESTS not in suite.runner.abilities:
            continue
        covers = tuple(path for path in suite.covers if path in given.covers)
        if covers:
            suites.append(Suite(suite.runner, covers))
    return suites


def _discover(reading: Reading, options: RunnerOptions) -> list[Suite | Incomplete]:
    found: list[Suite | Incomplete] = []
    for row in DISCOVERIES:
        for discover in row:
            found += discover(reading, options)
        if found:
            break
    return found
