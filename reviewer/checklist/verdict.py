"""How closely a change should be read."""

from collections.abc import Sequence

from reviewer.languages.table import family_of
from reviewer.model.results import Baseline, Finding, Measurement, Outlier, TestOutcome, Verdict


def decide(
    measurement: Measurement,
    tests: TestOutcome,
    baselines: Sequence[Baseline],
    outliers: Sequence[Outlier],
    findings: Sequence[Finding],
) -> Verdict:
    severities = {finding.severity for finding in findings}
    if tests.status == "failed":
        return "blocked"
    if "high" in severities or any(outlier.path is None for outlier in binding(outliers, baselines)):
        return "close-review"
    light = (
        tests.status == "passed"
        and not tests.exit_code_only
        and severities <= {"low"}
        and all(not f.unmeasured and f.role in ("implementation", "test", "docs") for f in measurement.files)
        and all(_is_small(measurement, family, baselines) for family in measurement.totals)
    )
    return "light-review" if light else "standard-review"


def binding(outliers: Sequence[Outlier], baselines: Sequence[Baseline]) -> list[Outlier]:
    advisory = {(baseline.source, baseline.language) for baseline in baselines if baseline.advisory}
    return [outlier for outlier in outliers if (outlier.source, outlier.language) not in advisory]


def _is_small(measurement: Measurement, family: str, baselines: Sequence[Baseline]) -> bool:
    for baseline in baselines:
        if (baseline.source, baseline.language) == (
            "history",
            family,
        ) and baseline.median_review_churn is not None:
            return measurement.totals[family].review_churn <= baseline.median_review_churn
    return all(file.cosmetic for file in measurement.files if family_of(file.language) == family)
