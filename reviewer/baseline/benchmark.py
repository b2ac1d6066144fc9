"""What is usual for a model: the sizes of a benchmark's solved attempts."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reviewer.baseline.outliers import Ranks, find_outliers
from reviewer.baseline.samples import Population, Sample, Size
from reviewer.bench.attempts import Attempt
from reviewer.bench.selection import solutions, with_distinct_entries
from reviewer.languages.table import family_of
from reviewer.matching import grouped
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
    tried = [one for one in attempts if family_of(one.language) == family and not one.skipped]
    tried = with_distinct_entries(tried)
    solved = _one_of_each(solutions(tried))
    description = count(len(solved), f"solved {family} benchmark attempt")
    if tried:
        description += _origin(solved or tried)
    totals = Population(
        source="benchmark",
        language=family,
        description=description,
        samples=tuple(Sample((_total(attempt),)) for attempt in solved),
    )
    baseline = totals.summary()
    if _count_tasks(solved) < MIN_SAMPLES:
        note = (
            f"The benchmark has too few solved {family} tasks for a baseline: {_count_tasks(solved)} of "
            f"{_count_tasks(tried):,} are solved and measured, and it takes {MIN_SAMPLES}. "
            "Add tasks, or a stronger model, with `reviewer bench run`."
        )
        return BenchmarkComparison(replace(baseline, usable=False, median_review_churn=None), [], [note])

    # Imported records may have totals alone, which say nothing of one file's usual size.
    with_files = [attempt for attempt in solved if attempt.files]
    outliers = [outlier for outlier in find_outliers(measurement, totals, percentile) if outlier.path is None]
    if _count_tasks(with_files) >= MIN_SAMPLES:
        by_file = replace(totals, samples=tuple(Sample(_files(one)) for one in with_files))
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


def _one_of_each(solved: Sequence[Attempt]) -> list[Attempt]:
    """An entry's repeats of a task say little that is new, so the middle one stands for all."""
    middles = []
    for same in grouped(solved, lambda attempt: (attempt.entry, attempt.task_set, attempt.task)):
        same.sort(key=lambda attempt: (attempt.net_units, attempt.churn))
        middles.append(same[len(same) // 2])
    return middles


def _count_tasks(attempts: Sequence[Attempt]) -> int:
    return len({(attempt.task_set, attempt.task) for attempt in attempts})


def _origin(attempts: Sequence[Attempt]) -> str:
    entries = _names({attempt.entry for attempt in attempts})
    task_sets = _names({attempt.task_set for attempt in attempts})
    tasks = count(_count_tasks(attempts), "task")
    # An imported set's name may say nothing of where its tasks are from.
    example = code(min(attempt.task for attempt in attempts), 60)
    return f" by {entries}, on {tasks} of {task_sets} such as {example}"


def _names(names: set[str]) -> str:
    return listing([code(name, 60) for name in sorted(names)], 5)


def _files(attempt: Attempt) -> tuple[Size, ...]:
    return tuple(Size(f.added - f.deleted, f.added + f.deleted, f.review_churn) for f in attempt.files)


def _total(attempt: Attempt) -> Size:
    assert attempt.net_units is not None
    assert attempt.churn is not None
    # Where moves are unknown all churn counts, which errs towards silence.
    review_churn = sum(file.review_churn for file in attempt.files) if attempt.files else attempt.churn
    return Size(attempt.net_units, attempt.churn, review_churn)
