"""The runners, and which suites a change calls for."""

from collections.abc import Callable, Sequence

from reviewer.model.results import Incomplete
from reviewer.reading.reading import Reading
from reviewer.runners import command, junit, unknown
from reviewer.runners.node import runner as node
from reviewer.runners.pytest import runner as pytest
from reviewer.runners.runner import RunnerOptions, Suite

# It returns the suites to run, and those that the change calls for and that it cannot run.
Discovery = Callable[[Reading, RunnerOptions], Sequence[Suite | Incomplete]]

# The first row that finds anything decides. Within a row, every suite runs.
DISCOVERIES: list[list[Discovery]] = [
    [junit.find_suites],
    [command.find_suites],
    [
        pytest.find_suites,
        node.find_suites,
        unknown.find_suites,
    ],
    [pytest.default_suites],
]


def find_suites(reading: Reading, options: RunnerOptions) -> list[Suite | Incomplete]:
    found: list[Suite | Incomplete] = []
    for row in DISCOVERIES:
        for discover in row:
            found += discover(reading, options)
        if found:
            break
    return found
