"""Pre-merge review of a change: its tests, its size, and what to read first.

The names in `__all__` are the public API. Every submodule is internal.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from reviewer.errors import ReviewerError
from reviewer.model.results import (
    Authorship,
    Baseline,
    ChecklistItem,
    DefinitionChange,
    FileChange,
    Finding,
    Incomplete,
    Measurement,
    Outlier,
    ReadingStop,
    Review,
    TestFailure,
    TestOutcome,
    Totals,
)

__all__ = [
    "Authorship",
    "Baseline",
    "ChecklistItem",
    "DefinitionChange",
    "FileChange",
    "Finding",
    "Incomplete",
    "Measurement",
    "Outlier",
    "ReadingStop",
    "Review",
    "ReviewerError",
    "TestFailure",
    "TestOutcome",
    "Totals",
    "measure",
    "review",
]

_Path = str | os.PathLike[str]


def measure(
    repo: _Path | None = None,
    base: str | None = None,
    head: str = "HEAD",
    *,
    uncommitted: bool = False,
    staged: bool = False,
) -> Measurement:
    """Count the units between `head` and its merge base with `base`. Runs none of the project's code.

    With `uncommitted` the head is the working copy, and with `staged` the index.
    """
    from reviewer.git.repository import Repository
    from reviewer.measurement.changes import requested_change
    from reviewer.measurement.read import read
    from reviewer.settings import local_settings

    change = requested_change(Repository.open(repo), base, head, uncommitted, staged)
    return read(change, local_settings(change.base)).measurement


def review(
    repo: _Path | None = None,
    base: str | None = None,
    head: str = "HEAD",
    *,
    tests: bool = True,
    python: _Path | None = None,
    test_command: str | None = None,
    junit: _Path | Sequence[_Path] = (),
    test_timeout: float | None = None,
    history: bool = True,
    baseline: _Path | None = None,
    deep: bool = False,
    coverage: _Path | Sequence[_Path] = (),
    uncommitted: bool = False,
    staged: bool = False,
) -> Review:
    """Review a change as `reviewer review` does. Unless `tests` is false, this runs the change's code."""
    from reviewer import pipeline
    from reviewer.git.repository import Repository
    from reviewer.request import local_request

    request = local_request(
        Repository.open(repo),
        base,
        head,
        tests=tests,
        python=os.fspath(python) if python else None,
        test_command=test_command,
        junit=_patterns(junit),
        test_timeout=test_timeout,
        history=history,
        baseline=Path(baseline) if baseline else None,
        deep=deep,
        coverage=_patterns(coverage),
        uncommitted=uncommitted,
        staged=staged,
    )
    return pipeline.review(request)


def _patterns(given: _Path | Sequence[_Path]) -> list[str]:
    paths = [given] if isinstance(given, (str, os.PathLike)) else given
    return [os.fspath(path) for path in paths]
