"""First runs that passed, kept for the next review of the same tree."""

import os
import subprocess

from reviewer.gate.judge import judge
from reviewer.git.cache import MAX_RESULT_SECONDS, Store, result_name
from reviewer.reading.reading import Reading
from reviewer.runners.environment import describe_variables
from reviewer.runners.prepare import describe_preparation
from reviewer.runners.record import Record
from reviewer.runners.runner import Runner, Selection

_FOLDER = "passed-1"
_MAX_ENTRIES = 50


class PassedRuns:
    """Keeps the record of a run, not the gate's result: what the stages find depends on the base too."""

    def __init__(self, reading: Reading, runner: Runner) -> None:
        self._change = reading.change
        self._store = Store(self._change.repository, _FOLDER, Record, _MAX_ENTRIES, MAX_RESULT_SECONDS)
        self._circumstances = describe_circumstances(reading, [runner])

    def recall(self, selection: Selection) -> Record | None:
        if self._circumstances is None:
            return None
        return self._store.recall(self._name(selection))

    def remember(self, selection: Selection, record: Record) -> None:
        if self._circumstances is None or judge(record).status != "passed":
            return
        self._store.remember(self._name(selection), record)
        if selection.traced:
            # It serves a caller who needs no trace too.
            self._store.remember(self._name(selection._replace(traced=None)), record)

    def _name(self, selection: Selection) -> str:
        # A run that passed did not stop early.
        selection = selection._replace(stops_at_first_failure=False)
        return result_name(self._change, self._circumstances, selection)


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
