"""Comparing a change's size with history and with a benchmark, one language at a time."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from reviewer.baseline.benchmark import compare_to_benchmark
from reviewer.baseline.benchmark_file import BenchmarkFile
from reviewer.baseline.history import History
from reviewer.baseline.outliers import find_outliers
from reviewer.baseline.shared import SharedHistory
from reviewer.git.change import Change
from reviewer.git.history import commits_of
from reviewer.model.results import Baseline, Incomplete, Measurement, Outlier
from reviewer.progress import Progress


@dataclass
class Sizes:
    baselines: list[Baseline] = field(default_factory=list)
    outliers: list[Outlier] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    incomplete: list[Incomplete] = field(default_factory=list)


def compare_sizes(
    change: Change,
    measurement: Measurement,
    percentile: float,
    history: SharedHistory | None,
    benchmark: BenchmarkFile | None,
    progress: Progress,
) -> Sizes:
    sizes = Sizes()
    families = measurement.totals
    if history:
        for family in families:
            _add_history(sizes, change, measurement, percentile, history.of(family, progress))

    if benchmark and benchmark.problem:
        sizes.incomplete.append(Incomplete(what="comparing with the benchmark", why=benchmark.problem))
    elif benchmark:
        for family in families:
            past_changes = history.of(family, progress).population.samples if history else ()
            comparison = compare_to_benchmark(
                benchmark.attempts, measurement, family, past_changes, percentile
            )
            sizes.baselines.append(comparison.baseline)
            sizes.outliers += comparison.outliers
            sizes.notes += comparison.notes

    sizes.notes = list(dict.fromkeys(sizes.notes))
    return sizes


def _add_history(
    sizes: Sizes, change: Change, measurement: Measurement, percentile: float, history: History
) -> None:
    population = history.population
    outliers = list(find_outliers(measurement, population, percentile))
    review_churn = measurement.totals[population.language].review_churn
    sizes.baselines.append(replace(population.summary(), percentile=population.percentile_of(review_churn)))
    sizes.outliers += outliers
    sizes.notes += population.notes

    is_large_as_a_whole = any(outlier.path is None for outlier in outliers)
    if is_large_as_a_whole and history.mostly_single_commits:
        commits = len(commits_of(change))
        if commits > 1:
            sizes.notes.append(
                f"History is mostly single commits, so these {commits:,} together look large beside it."
            )
