"""What is usual for a model: the sizes of a benchmark's solved attempts."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reviewer.baseline.outliers import Ranks, find_outliers
from reviewer.baseline.samples import Population, Sample, Size
from reviewer.bench.attempts import Attempt
from reviewer.bench.selection import solutions
from reviewer.languages.table import family_of
from reviewer.model.results import MIN_SAMPLES, Baseline, Measurement, Outlier
from reviewer.prose import code, count, listing

# Fewer past changes say nothing of what is usual in a repository.
_MIN_HISTORY = 5


class BenchmarkComparison(NamedTuple):
    """How one language of a change compares with the benchmark."""

    baseline: Baseline
    outliers: list[Outlier]
    notes: list[str]


def compare_to_benchmark(
    attempts: Sequence[Attempt],
    measurement: Measurement,
    family: str,
    history: Sequence[Sample],
    percentile: float,
) -> BenchmarkComparison:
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
        return BenchmarkComparison(baseline, [], [note])

    # Imported records may have totals alone, which say nothing of one file's usual size.
    by_file = replace(totals, samples=tuple(Sample(_files(one)) for one in solved if one.files))
    outliers = [outlier for outlier in find_outliers(measurement, totals, percentile) if outlier.path is None]
    outliers += [outlier for outlier in find_outliers(measurement, by_file, percentile) if outlier.path]

    ranks = Ranks((sample.total for sample in totals.samples), percentile)
    flagged = sum(any(ranks.flagged(sample.total)) for sample in history)
    if len(history) < _MIN_HISTORY or 2 * flagged <= len(history):
        return BenchmarkComparison(baseline, outliers, [])
    note = (
        f"The benchmark would also flag {flagged:,} of this repository's last "
        f"{count(len(history), f'{family} change')}: its tasks are smaller than the work here, so it does "
        "not set the verdict. `reviewer bench mine` makes tasks from your own history."
    )
    return BenchmarkComparison(replace(baseline, advisory=True), outliers, [note])


def _files(attempt: Attempt) -> tuple[Size, ...]:
    return tuple(Size(f.added - f.deleted, f.added + f.deleted, f.review_churn) for f in attempt.files)


def _total(attempt: Attempt) -> Size:
    assert attempt.net_units is not None
    assert attempt.churn is not None
    # Where moves are unknown all churn counts, which errs towards silence.
    review_churn = sum(file.review_churn for file in attempt.files) if attempt.files else attempt.churn
    return Size(attempt.net_units, attempt.churn, review_churn)
