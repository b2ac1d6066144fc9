"""First runs that passed, a file each. Losing or damaging one costs only a test run."""

import subprocess
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import msgspec

from reviewer.gate.judge import judge
from reviewer.git.cache import cache_folder
from reviewer.reading.reading import Reading
from reviewer.runners.prepare import describe_preparation
from reviewer.runners.record import Record
from reviewer.runners.runner import Runner, Selection

_FOLDER = "passed-1"
_MAX_ENTRIES = 50


class PassedRuns:
    """Keeps the record of a run, not the gate's result: what the stages find depends on the base too."""

    def __init__(self, reading: Reading, runner: Runner, selection: Selection) -> None:
        self._path = None
        self._untraced_path = None
        circumstances = _circumstances(reading, runner)
        if circumstances:
            # A run that passed did not stop early, and it serves a caller who needs no trace too.
            selection = selection._replace(stops_at_first_failure=False)
            self._path = _path_of_entry(reading, circumstances, selection)
            self._untraced_path = _path_of_entry(reading, circumstances, selection._replace(traced=None))

    def recall(self) -> Record | None:
        if self._path is None:
            return None
        try:
            record = msgspec.json.decode(self._path.read_bytes(), type=Record)
        except (OSError, ValueError, msgspec.DecodeError):
            return None
        return record if judge(record).status == "passed" else None

    def remember(self, record: Record) -> None:
        if self._path is None or self._untraced_path is None or judge(record).status != "passed":
            return
        folder = self._path.parent
        with suppress(OSError, ValueError):
            folder.mkdir(parents=True, exist_ok=True)
            for path in {self._path, self._untraced_path}:
                path.write_bytes(msgspec.json.encode(record))
            oldest_first = sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime)
            for old in oldest_first[:-_MAX_ENTRIES]:
                old.unlink()


def _circumstances(reading: Reading, runner: Runner) -> list[object] | None:
    """List all that decides a run, apart from its selection."""
    try:
        environment = runner.describe_environment()
    except (OSError, subprocess.CalledProcessError):
        return None
    if environment is None:
        return None
    return [str(reading.change.head.tree.id), runner.source, environment, describe_preparation(reading)]


def _path_of_entry(reading: Reading, circumstances: list[object], selection: Selection) -> Path:
    name = blake2b(ascii([*circumstances, selection]).encode(), digest_size=16).hexdigest()
    return cache_folder(reading.change.repository) / _FOLDER / name
