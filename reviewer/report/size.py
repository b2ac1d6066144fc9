"""The line on a change's size."""

from collections.abc import Sequence
from math import floor

from reviewer.languages.table import family_of, title_of
from reviewer.model.results import Baseline, FileChange, Measurement, Review, Totals
from reviewer.prose import code, count, listing, signed


def size_sentence(measurement: Measurement) -> str:
    """Give each language's lines and units. A review also has their rank in history."""
    by_language = {}
    for language in measurement.totals:
        files = [file for file in measurement.files if _is_implementation(file, language)]
        if files:
            by_language[language] = files

    sentences = []
    for language, files in by_language.items():
        totals = measurement.totals[language]
        rank = _rank(measurement, language)
        where = f" in {count(len(files), f'{title_of(language)} file')}"
        if rank is None:
            sentences.append(f"{_lines(files)}{where} ({_units(totals)}).")
        elif len(by_language) > 1:
            sentences.append(f"{rank} ({_lines(files)}{where}; {_units(totals)}).")
        else:
            sentences.append(f"{rank} ({_lines(files)}; {_units(totals)}).")
    sentences = sentences or ["No implementation code was measured."]
    if settings := [code(file.path, 80) for file in measurement.files if file.role == "config"]:
        sentences.append(f"Configuration changes in {listing(settings)}.")
    return " ".join(sentences)


def _is_implementation(file: FileChange, language: str) -> bool:
    return file.role == "implementation" and family_of(file.language) == language


def _rank(measurement: Measurement, language: str) -> str | None:
    if not isinstance(measurement, Review):
        return None
    if measurement.types_only:
        return "Only types, comments or layout change"
    for baseline in measurement.baselines:
        if (baseline.source, baseline.language) == ("history", language):
            return _rank_in_history(baseline, measurement.totals[language])
    return None


def _rank_in_history(history: Baseline, totals: Totals) -> str | None:
    if history.percentile is None or history.median_review_churn is None:
        return None
    if totals.review_churn <= history.median_review_churn:
        return "A small change for this repository"
    share = "any" if history.percentile == 100 else f"{floor(history.percentile)}%"
    return f"Larger than {share} of the last {count(history.samples, 'change')}"


def _lines(files: Sequence[FileChange]) -> str:
    added = sum(file.lines_added or 0 for file in files)
    deleted = sum(file.lines_deleted or 0 for file in files)
    return f"+{added:,} −{deleted:,} lines"


def _units(totals: Totals) -> str:
    figures = [f"net {signed(totals.net_units)} units", f"churn {totals.churn:,}"]
    if totals.review_churn < totals.churn:
        figures.append(f"or {totals.review_churn:,} without moves")
    if not totals.complete:
        figures.append("not counting what could not be measured")
    return ", ".join(figures)
