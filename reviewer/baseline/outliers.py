"""The outlier rule: ranks, because sizes are heavy-tailed."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from reviewer.baseline.samples import Population, Size
from reviewer.languages.table import family_of
from reviewer.model.results import MIN_SAMPLES, Measurement, Outlier, OutlierKind

MIN_UNITS = 50
# The p at or under which each kind is flagged, as "one in so many".
ONE_IN: dict[OutlierKind, int] = {"growth": 20, "rewrite": 20, "deletion": 50}


class Ranks:
    """Past sizes, sorted for each kind."""

    def __init__(self, sizes: Iterable[Size]) -> None:
        sizes = list(sizes)
        self.count = len(sizes)
        self._sorted = {kind: sorted(size.value(kind) for size in sizes) for kind in ONE_IN}

    def threshold(self, kind: OutlierKind) -> int | None:
        """The least x of at least 50 for which (1 + the number ≥ x) / (1 + n) is small enough."""
        allowed = (1 + self.count) // ONE_IN[kind] - 1
        return None if allowed < 0 else max(MIN_UNITS, self._sorted[kind][-1 - allowed] + 1)

    def flagged(self, size: Size) -> Iterator[tuple[OutlierKind, int, float]]:
        """Each kind that this size is unusual in, with its value and the share of past values below it."""
        for kind, past in self._sorted.items():
            value, threshold = size.value(kind), self.threshold(kind)
            if threshold is not None and value >= threshold:
                yield kind, value, round(100 * bisect_left(past, value) / self.count, 1)


def find_outliers(measurement: Measurement, population: Population) -> Iterator[Outlier]:
    totals = measurement.totals.get(population.language)
    if totals is None or len(population.samples) < MIN_SAMPLES:
        return
    changes = Ranks(sample.total for sample in population.samples)
    files = Ranks(size for sample in population.samples for size in sample.files)
    held: list[tuple[str | None, Size, Ranks]] = [
        (None, Size(totals.net_units, totals.churn, totals.review_churn), changes)
    ]
    held += [
        (file.path, Size(file.net_units or 0, file.churn, file.review_churn or 0), files)
        for file in measurement.files
        # What only moved is not unusual, however much of it arrived in one file.
        if file.role == "implementation" and family_of(file.language) == population.language
        if file.churn and (file.review_churn or 0) >= MIN_UNITS
    ]
    for path, size, ranks in held:
        for kind, value, percentile in ranks.flagged(size):
            yield Outlier(
                kind=kind,
                source=population.source,
                language=population.language,
                path=path,
                value=value,
                percentile=percentile,
                samples=ranks.count,
            )
