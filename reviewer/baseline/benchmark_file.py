"""Loading the benchmark results that a change is compared with."""

import posixpath
from pathlib import Path
from typing import NamedTuple

from reviewer.bench.attempts import MAX_RESULTS_BYTES, Attempt, parse_attempts, read_attempts
from reviewer.bench.selection import latest
from reviewer.errors import ReviewerError
from reviewer.git.snapshot import Snapshot
from reviewer.prose import code
from reviewer.settings import Origin, Settings


class BenchmarkFile(NamedTuple):
    attempts: list[Attempt]
    # Why it could not be read.
    problem: str | None = None


def find_benchmark(
    origin: Origin, settings: Settings, given: Path | None = None, *, required: bool = False
) -> BenchmarkFile | None:
    """Read the given file, or else the one that the settings name, from where they come from.

    Only a person at a terminal should require it. If a bot failed on it, the pull request that adds or
    mends the file could never pass.
    """
    try:
        if given:
            attempts = _read_file(given)
        elif settings.baseline is None:
            return None
        elif isinstance(origin, Path):
            attempts = _read_file(origin / settings.baseline)
        else:
            attempts = _read_committed(origin, settings.baseline)
    except ReviewerError as error:
        if required:
            raise
        return BenchmarkFile([], str(error))
    return BenchmarkFile(latest(attempts))


def _read_file(path: Path) -> list[Attempt]:
    if not path.is_file():
        raise ReviewerError(
            f"The baseline {code(str(path))} is not a file. Name one that `reviewer bench` wrote."
        )
    return read_attempts(path)


def _read_committed(commit: Snapshot, path: str) -> list[Attempt]:
    blob = commit.blob(posixpath.normpath(path))
    if blob is None:
        raise ReviewerError(f"The baseline {code(path)} is not a file on the base branch. Commit it there.")
    if blob.size > MAX_RESULTS_BYTES:
        raise ReviewerError(f"The baseline {code(path)} is over {MAX_RESULTS_BYTES // 2**20} MiB. Split it.")
    return parse_attempts(blob.data, path)
