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
    is_complete: bool,
    types_only: bool,
) -> Verdict:
    """Give the verdict. `is_complete` says that all that applied was done, and all source has a suite."""
    if tests.status == "failed":
        return "blocked"
    severities = {finding.severity for finding in findings}
    is_large = any(outlier.path is None for outlier in non_advisory_outliers(outliers, baselines))
    if "high" in severities or is_large:
        return "close-review"
    if not is_clean_pass(tests) or not is_complete or "medium" in severities:
        return "standard-review"
    for file in measurement.files:
        if file.unmeasured or file.role not in ("implementation", "test", "docs"):
            return "standard-review"
    if types_only or all(_is_small(measurement, family, baselines) for family in measurement.totals):
        return "light-review"
    return "standard-review"


def is_clean_pass(tests: TestOutcome) -> bool:
    return tests.status == "passed" and not tests.exit_code_only and not tests.flaky


def non_advisory_outliers(outliers: Sequence[Outlier], baselines: Sequence[Baseline]) -> list[Outlier]:
    advisory = {(baseline.source, baseline.language) for baseline in baselines if baseline.advisory}
    return [outlier for outlier in outliers if (outlier.source, outlier.language) not in advisory]


def _is_small(measurement: Measurement, family: str, baselines: Sequence[Baseline]) -> bool:
    for baseline in baselines:
        is_history = baseline.source == "history" and baseline.language == family
        if is_history and baseline.median_review_churn is not None:
            return measurement.totals[family].review_churn <= baseline.median_review_churn
    return all(file.cosmetic for file in measurement.files if family_of(file.language) == family)
