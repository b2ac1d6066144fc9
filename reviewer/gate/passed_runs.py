"""First runs that passed, kept for the next review of the same tree."""

import os
import subprocess

from reviewer.gate.judge import judge
from reviewer.git.cache import Store, entry_name, forget
from reviewer.git.change import Change
from reviewer.reading.reading import Reading
from reviewer.runners.environment import describe_variables
from reviewer.runners.prepare import describe_preparation
from reviewer.runners.record import Record
from reviewer.runners.runner import Runner, Selection

# Tests depend on more than we can watch, such as services and the date.
MAX_AGE_SECONDS = 24 * 3600
_FOLDER = "passed-1"
_MAX_ENTRIES = 50


class PassedRuns:
    """Keeps the record of a run, not the gate's result: what the stages find depends on the base too."""

    def __init__(self, reading: Reading, runner: Runner, selection: Selection) -> None:
        change = reading.change
        self._store = Store(change.repository, _FOLDER, Record, _MAX_ENTRIES, MAX_AGE_SECONDS)
        self._names: list[str] = []
        circumstances = describe_circumstances(reading, [runner])
        if circumstances is None:
            return
        # A run that passed did not stop early, and it serves a caller who needs no trace too.
        selection = selection._replace(stops_at_first_failure=False)
        self._names.append(result_name(change, circumstances, selection))
        if selection.traced:
            self._names.append(result_name(change, circumstances, selection._replace(traced=None)))

    def recall(self) -> Record | None:
        return self._store.recall(self._names[0]) if self._names else None

    def remember(self, record: Record) -> None:
        if judge(record).status != "passed":
            return
        for name in self._names:
            self._store.remember(name, record)


def describe_circumstances(reading: Reading, runners: list[Runner]) -> str | None:
    """Describe what decides these runners' results, besides the tree. None means that we cannot."""
    try:
        environments = [runner.describe_environment() for runner in runners]
        preparation = describe_preparation(reading)
    except (OSError, subprocess.CalledProcessError):
        return None
    if None in environments:
        return None
    sources = [runner.source for runner in runners]
    return repr([sources, environments, preparation, describe_variables(os.environ)])


def result_name(change: Change, *circumstances: object) -> str:
    """Name a result of the head's tree, so that `forget_results` finds it."""
    return f"{change.head.tree.id}-{entry_name(*circumstances)}"


def forget_results(change: Change) -> None:
    """Forget every run and every review of the head's tree."""
    forget(change.repository, f"{change.head.tree.id}-")
