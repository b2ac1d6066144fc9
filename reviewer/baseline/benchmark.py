"""What is usual for a model: the sizes of a benchmark's solved attempts."""

import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from reviewer.baseline.outliers import Ranks, find_outliers
from reviewer.baseline.samples import Population, Sample, Size
from reviewer.bench.attempts import MAX_RESULTS_BYTES, Attempt, parse_attempts, read_attempts
from reviewer.bench.selection import latest, solutions
from reviewer.errors import ReviewerError
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot
from reviewer.languages.table import family_of
from reviewer.model.results import MIN_SAMPLES, Baseline, Measurement, Outlier
from reviewer.prose import code, count, listing
from reviewer.settings import Settings

# Fewer past changes say nothing of what is usual in a repository.
_MIN_HISTORY = 5


class Held(NamedTuple):
    """One language of a change, held against the benchmark."""

    baseline: Baseline
    outliers: list[Outlier]
    notes: list[str]


def local_benchmark(
    repository: Repository, base: Snapshot, settings: Settings, path: Path | None = None
) -> list[Attempt] | None:
    """The given file, else the setting's, from where the settings themselves come."""
    if path is None:
        if settings.baseline is None:
            return None
        if repository.work_tree is None:
            return committed_benchmark(base, settings.baseline)
        path = repository.work_tree / settings.baseline
    if not path.is_file():
        raise ReviewerError(
            f"The baseline {code(str(path))} is not a file. Name one that `reviewer bench` wrote."
        )
    return latest(read_attempts(path))


def committed_benchmark(tree: Snapshot, path: str) -> list[Attempt]:
    blob = tree.blob(posixpath.normpath(path))
    if blob is None:
        raise ReviewerError(f"The baseline {code(path)} is not a file on the base branch. Commit it there.")
    if blob.size > MAX_RESULTS_BYTES:
        raise ReviewerError(f"The baseline {code(path)} is over {MAX_RESULTS_BYTES // 2**20} MiB. Split it.")
    return latest(parse_attempts(blob.data, path))


def left_out(error: ReviewerError) -> str:
    """A bot notes this and goes on, or the pull request that adds or mends the file could never pass."""
    return f"The benchmark is left out. {error}"


def hold_against(
    attempts: Sequence[Attempt], measurement: Measurement, family: str, history: Sequence[Sample]
) -> Held:
    tried = [attempt for attempt in attempts if family_of(attempt.language) == family]
    solved = solutions(tried)
    description = count(len(solved), f"solved {family} benchmark attempt")
    if entries := sorted({attempt.entry for attempt in solved or tried}):
        description += f" by {listing([code(entry, 60) for entry in entries], 5)}"
    totals = Population(
        source="benchmark",
        language=family,
        description=description,
        samples=tuple(Sample((_total(attempt),)) for attempt in solved),
    )
    baseline = totals.summary()
    if not baseline.usable:
        note = (
            f"The benchmark has too few solved {family} attempts for a baseline: {len(solved)} of "
            f"{len(tried):,} are solved and measured, and it takes {MIN_SAMPLES}. "
            "Add tasks or models with `reviewer bench run`."
        )
        return Held(baseline, [], [note])

    # Imported records may have totals alone, which say nothing of one file's usual size.
    by_file = replace(totals, samples=tuple(Sample(_files(one)) for one in solved if one.files))
    outliers = [outlier for outlier in find_outliers(measurement, totals) if outlier.path is None]
    outliers += [outlier for outlier in find_outliers(measurement, by_file) if outlier.path]

    ranks = Ranks(sample.total for sample in totals.samples)
    flagged = sum(any(ranks.flagged(sample.total)) for sample in history)
    if len(history) < _MIN_HISTORY or 2 * flagged <= len(history):
        return Held(baseline, outliers, [])
    note = (
        f"The benchmark would also flag {flagged:,} of this repository's last "
        f"{count(len(history), f'{family} change')}: its tasks are smaller than the work here, so it does "
        "not set the verdict. `reviewer bench mine` makes tasks from your own history."
    )
    return Held(replace(baseline, advisory=True), outliers, [note])


def _files(attempt: Attempt) -> tuple[Size, ...]:
    return tuple(Size(f.added - f.deleted, f.added + f.deleted, f.review_churn) for f in attempt.files)


def _total(attempt: Attempt) -> Size:
    assert attempt.net_units is not None
    assert attempt.churn is not None
    # Where moves are unknown all churn counts, which errs towards silence.
    review_churn = sum(file.review_churn for file in attempt.files) if attempt.files else attempt.churn
    return Size(attempt.net_units, attempt.churn, review_churn)
