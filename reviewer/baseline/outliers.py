"""The outlier rule: ranks, because sizes are heavy-tailed."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from fractions import Fraction

from reviewer.baseline.samples import Population, Size
from reviewer.languages.table import family_of
from reviewer.model.results import DEFAULT_PERCENTILE, MIN_SAMPLES, Measurement, Outlier, OutlierKind

MIN_UNITS = 50
# A deletion is less to read, so it has to be rarer than the setting asks.
RARITY: dict[OutlierKind, Fraction] = {
    "growth": Fraction(1),
    "rewrite": Fraction(1),
    "deletion": Fraction(5, 2),
}


class Ranks:
    """Past sizes, sorted for each kind."""

    def __init__(self, sizes: Iterable[Size], percentile: float = DEFAULT_PERCENTILE) -> None:
        sizes = list(sizes)
        self.count = len(sizes)
        # Exact, since a threshold turns on whole numbers.
        self._flagged_share = 1 - Fraction(str(percentile)) / 100
        self._sorted = {kind: sorted(size.value(kind) for size in sizes) for kind in RARITY}

    def threshold(self, kind: OutlierKind) -> int | None:
        """The least x of at least 50 for which (1 + the number ≥ x) / (1 + n) is small enough."""
        allowed = (1 + self.count) * self._flagged_share // RARITY[kind] - 1
        return None if allowed < 0 else max(MIN_UNITS, self._sorted[kind][-1 - allowed] + 1)

    def flagged(self, size: Size) -> Iterator[tuple[OutlierKind, int, float]]:
        """Each kind that this size is unusual in, with its value and the share of past values below it."""
        for kind, past in self._sorted.items():
            value, threshold = size.value(kind), self.threshold(kind)
            if threshold is not None and value >= threshold:
                yield kind, value, round(100 * bisect_left(past, value) / self.count, 1)


def find_outliers(measurement: Measurement, population: Population, percentile: float) -> Iterator[Outlier]:
    totals = measurement.totals.get(population.language)
    if totals is None or len(population.samples) < MIN_SAMPLES:
        return
    changes = Ranks((sample.total for sample in population.samples), percentile)
    files = Ranks((size for sample in population.samples for size in sample.files), percentile)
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
        for kind, value, share_below in ranks.flagged(size):
            yield Outlier(
                kind=kind,
                source=population.source,
                language=population.language,
                path=path,
                value=value,
                percentile=share_below,
                samples=ranks.count,
            )
