"""History, oldest first. Each change is judged by what came before it, and marked by the fixes after it."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from reviewer.backtest.fixes import is_fix, mended_origins
from reviewer.backtest.past_change import PastChange, Place, read_past_change, written_lines
from reviewer.baseline.history import MAX_CHANGES, build_history
from reviewer.baseline.outliers import find_outliers
from reviewer.baseline.past_sizes import FETCH_BATCH, prefetch
from reviewer.baseline.samples import Population, Sample, Size
from reviewer.checklist.reading_order import rank_definitions
from reviewer.cores import alone
from reviewer.git.fetch import deepen, unshallow_command
from reviewer.git.history import first_parent_line, read_commit
from reviewer.git.repository import Repository
from reviewer.languages.table import family_of
from reviewer.limits import ChangeTooLarge
from reviewer.model.results import MIN_SAMPLES, Measurement, Outlier
from reviewer.progress import Progress, silent
from reviewer.prose import code
from reviewer.settings import Settings


@dataclass(eq=False)
class Replayed:
    # None while there was no baseline.
    flagged: bool | None
    is_fix: bool
    lines_changed: int
    order: list[Place]
    order_by_lines: list[Place]
    written: dict[tuple[str, int], Place]
    fixed: set[Place] = field(default_factory=set)


def replay(
    repository: Repository, tip: str, commits: int, settings: Settings, progress: Progress = silent
) -> tuple[list[Replayed], list[str]]:
    """The commits that changed implementation code, and notes on what was out of reach."""
    line = first_parent_line(repository, tip, commits + 1)
    if _is_cut_short(repository, line, commits):
        progress("Fetching history")
        deepen(repository, commits + 1 - len(line))
        line = first_parent_line(repository, tip, commits + 1)
    notes = []
    if _is_cut_short(repository, line, commits):
        notes.append(f"This clone is shallow. For more history, run {code(unshallow_command(repository))}.")
    line.reverse()
    start = line[0]
    baselines = _Baselines(repository, start, settings, progress)
    replayed: dict[str, Replayed] = {}
    for done, oid in enumerate(line[1:]):
        progress("Replaying history", done, len(line) - 1)
        if done % FETCH_BATCH == 0 and repository.is_partial:
            prefetch(repository, line[done : done + FETCH_BATCH + 1])
        try:
            with alone():
                past = read_past_change(repository, read_commit(repository, oid), settings)
        except ChangeTooLarge:
            continue
        if not any(file.definitions for file in past.measurement.files):
            continue
        replayed[oid] = _judge(past, list(baselines.for_change(past.measurement)), settings)
        baselines.add(past.measurement)
        if replayed[oid].is_fix:
            for commit, path, number in mended_origins(past, start):
                if (culprit := replayed.get(commit)) and (place := culprit.written.get((path, number))):
                    culprit.fixed.add(place)
    return list(replayed.values()), notes


def _is_cut_short(repository: Repository, line: list[str], commits: int) -> bool:
    at_boundary = len(line) <= commits and line[-1] in repository.shallow_commits
    return at_boundary and bool(read_commit(repository, line[-1]).parents)


def _judge(past: PastChange, populations: list[Population], settings: Settings) -> Replayed:
    measurement = past.measurement
    outliers: list[Outlier] = []
    for population in populations:
        outliers += find_outliers(measurement, population, settings.outlier_percentile)
    order = [(entry.file.path, entry.definition) for entry in rank_definitions(measurement, outliers)]
    written = written_lines(past)
    lines_added = Counter(written.values())
    has_baseline = any(len(population.samples) >= MIN_SAMPLES for population in populations)
    return Replayed(
        flagged=bool(outliers) if has_baseline else None,
        is_fix=is_fix(past),
        lines_changed=sum((file.lines_added or 0) + (file.lines_deleted or 0) for file in measurement.files),
        order=order,
        # Ties go by the diff, so that they borrow nothing from the reading order.
        order_by_lines=sorted(order, key=lambda place: (-lines_added[place], place[0], place[1].line)),
        written=written,
    )


class _Baselines:
    """Each language's baseline as it stood at the start, moved on by one change at a time."""

    def __init__(self, repository: Repository, start: str, settings: Settings, progress: Progress) -> None:
        self._repository, self._start, self._settings, self._progress = repository, start, settings, progress
        self._samples: dict[str, deque[Sample]] = {}

    def for_change(self, measurement: Measurement) -> Iterator[Population]:
        for family in measurement.totals:
            samples = tuple(self._of(family))
            yield Population(source="history", language=family, description="", samples=samples)

    def add(self, measurement: Measurement) -> None:
        for family, totals in measurement.totals.items():
            sizes = tuple(
                Size(file.net_units or 0, file.churn, file.review_churn or 0)
                for file in measurement.files
                if file.churn and family_of(file.language) == family
            )
            if sizes and totals.complete:
                self._of(family).appendleft(Sample(sizes))

    def _of(self, family: str) -> deque[Sample]:
        if family not in self._samples:
            history = build_history(self._repository, self._start, family, self._settings, self._progress)
            self._samples[family] = deque(history.population.samples, MAX_CHANGES)
        return self._samples[family]
