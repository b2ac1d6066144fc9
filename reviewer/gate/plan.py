"""What the gate is asked, and what it answers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete, TestOutcome


@dataclass(frozen=True)
class TestPlan:
    """How to get results: by running the project's tests, or from `junit` files alone."""

    __test__ = False

    python: str | None = None
    junit: tuple[str, ...] = ()
    # With `junit`: run the command that writes those files.
    command_writes_junit: bool = False
    # Whether to make the extra runs. Those that decide the status are made in any case.
    deep: bool = True
    # Whether to make runs of our own beside a report or a test command, for the stages that need them.
    runs_beside: bool = False
    # When all runs must end, by `time.monotonic`.
    deadline: float = math.inf
    # Whether a tree that passed before, in the same environment, may go untested.
    reuse_passes: bool = False
    # With `reuse_passes`: whether to test it all the same, and only keep the new pass.
    fresh: bool = False
    # Whether the likeliest tests go first, and the first failure that is the change's own ends the runs.
    fails_fast: bool = False
    # With `fails_fast`: the ids of the tests that failed last time.
    suspects: tuple[str, ...] = ()


@dataclass(frozen=True)
class GateResult:
    outcome: TestOutcome
    hits: tuple[Hit, ...] = ()
    # For each changed file, the head's lines that no test ran.
    unrun_lines: Mapping[str, frozenset[int]] = field(default_factory=dict)
    incomplete: tuple[Incomplete, ...] = ()
    # Whether some suite's first run was recalled, and not made again.
    reused: bool = False
