"""What one run of tests did, whichever runner made it."""

from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Literal, NamedTuple

from reviewer.gate.process import Ended

Outcome = Literal["passed", "failed", "skipped"]
_GRAVITY: dict[Outcome, int] = {"passed": 0, "skipped": 1, "failed": 2}


class Result(NamedTuple):
    outcome: Outcome
    message: str = ""
    path: str | None = None
    line: int | None = None


def path_in_project(text: str) -> str | None:
    """A runner's path as git would write it, or None if it leads elsewhere."""
    # The Windows flavour reads both kinds of slash, and a report may come from any system.
    path = PureWindowsPath(text)
    return path.as_posix() if path.parts and not path.anchor and ".." not in path.parts else None


@dataclass
class Record:
    results: dict[str, Result] = field(default_factory=dict)
    # The tests that the runner meant to run, where it tells.
    collected: set[str] = field(default_factory=set)
    ended: Ended | None = None
    # Why the results may not be the whole story.
    gap: str | None = None

    def add(self, test: str, result: Result) -> None:
        """Of several results for one test, keep the gravest."""
        known = self.results.get(test)
        if known is None or _GRAVITY[result.outcome] > _GRAVITY[known.outcome]:
            self.results[test] = result

    def having(self, outcome: Outcome) -> list[str]:
        return [test for test, result in self.results.items() if result.outcome == outcome]
