"""The past sizes that a change is compared with."""

from statistics import median

from msgspec import Struct

from reviewer.model.results import MIN_SAMPLES, Baseline, OutlierKind


class Size(Struct, frozen=True, array_like=True):
    net: int
    churn: int
    review_churn: int

    def value(self, kind: OutlierKind) -> int:
        return {"growth": self.net, "rewrite": self.review_churn - abs(self.net), "deletion": -self.net}[kind]


class Sample(Struct, frozen=True, array_like=True):
    """One past change, as the sizes of its implementation files."""

    files: tuple[Size, ...]

    @property
    def total(self) -> Size:
        return Size(
            sum(file.net for file in self.files),
            sum(file.churn for file in self.files),
            sum(file.review_churn for file in self.files),
        )


class Population(Struct, frozen=True, kw_only=True):
    source: str
    language: str
    description: str
    samples: tuple[Sample, ...]
    notes: tuple[str, ...] = ()

    def summary(self) -> Baseline:
        usable = len(self.samples) >= MIN_SAMPLES
        return Baseline(
            source=self.source,
            language=self.language,
            samples=len(self.samples),
            usable=usable,
            description=self.description,
            median_review_churn=median(s.total.review_churn for s in self.samples) if usable else None,
        )

    def percentile_of(self, review_churn: int) -> float | None:
        if len(self.samples) < MIN_SAMPLES:
            return None
        smaller = sum(sample.total.review_churn < review_churn for sample in self.samples)
        return round(100 * smaller / len(self.samples), 1)
