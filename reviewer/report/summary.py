"""The sentences that every renderer shares."""

from collections.abc import Sequence

from reviewer.checklist.items import FAILURE, READ
from reviewer.findings.incomplete import is_routine
from reviewer.matching import grouped
from reviewer.model.check_names import SETTINGS_LOOSENED
from reviewer.model.outline import MODULE
from reviewer.model.results import (
    MIN_SAMPLES,
    Baseline,
    ChecklistItem,
    FileChange,
    Incomplete,
    Measurement,
    ReadingStop,
    Review,
    TestOutcome,
    Uncommitted,
    Verdict,
)
from reviewer.prose import code, count, listing

SHOWN_ITEMS = 5
UNITS = "A unit is one piece of syntax, such as a call or a name; churn is units added plus units deleted."
CAVEAT = "Size shows where to look, not whether the logic is right."
_PLACES_OF_WORK = {"working-copy": "with the uncommitted work", "staged": "with the staged work"}
VERDICT_NAMES: dict[Verdict, str] = {
    "blocked": "Blocked",
    "close-review": "Close review",
    "standard-review": "Standard review",
    "light-review": "Light review",
}


def headline(review: Review) -> str:
    name = VERDICT_NAMES[review.verdict]
    if review.verdict == "blocked":
        return f"{name}: tests fail"
    if not review.files:
        return "Nothing changed"
    if items := things_to_check(review):
        return f"{name}: {count(len(items), 'thing')} to check"
    if review.verdict == "close-review":
        return name
    if review.tests.status == "unconfirmed":
        return "Nothing found, but the tests are unconfirmed"
    return "Nothing found"


def things_to_check(review: Review) -> list[ChecklistItem]:
    return [item for item in review.checklist if item.severity != "low"]


def split_checklist(review: Review) -> tuple[list[ChecklistItem], list[ChecklistItem]]:
    """The things to check that are shown, and the rest. A blocked change shows its failures alone.

    Loosened settings show too, as they may be why a blocked change goes through.
    """
    items = things_to_check(review)
    leading = items
    if review.verdict == "blocked":
        leading = [item for item in items if item.id.startswith(FAILURE) or item.title == SETTINGS_LOOSENED]
    shown = leading[:SHOWN_ITEMS]
    return shown, [item for item in items if item not in shown]


def hints(review: Review) -> list[ChecklistItem]:
    """The `low` items, apart from those that stand in the reading order."""
    in_reading_order = [box_of(stop, review) for stop in review.reading_order[:SHOWN_ITEMS]]
    return [item for item in review.checklist if item.severity == "low" and item not in in_reading_order]


def box_of(stop: ReadingStop, review: Review) -> ChecklistItem | None:
    """The first stops of the reading order have an item, which can be ticked."""
    for item in review.checklist:
        is_at_stop = (item.path, item.line) == (stop.path, stop.line)
        if is_at_stop and item.id.startswith(f"{READ}:") and stop.definition:
            return item
    return None


def first_stop(review: Review) -> ReadingStop | None:
    """Where to start, when no item says so."""
    if things_to_check(review) or review.verdict == "blocked" or review.types_only:
        return None
    return next(iter(review.reading_order), None)


def name_of(stop: ReadingStop) -> str:
    """The words that go before a stop's place."""
    return "" if stop.definition in (None, MODULE) else f"{code(stop.definition or '')} in "


def is_in_base(stop: ReadingStop, review: Review) -> bool:
    """Whether a stop is at something that the change removed."""
    for file in review.files:
        if file.path == stop.path:
            removed = [(each.name, each.line) for each in file.definitions if each.status == "deleted"]
            return file.status == "deleted" or (stop.definition, stop.line) in removed
    return False


def opening_sentences(review: Review) -> list[str]:
    """Say what the tests showed, and what was not done."""
    tests = tests_sentence(review.tests, review.head_commit, review.uncommitted)
    return [tests, *review.tests.notes, *incomplete_sentences(review.incomplete)]


def incomplete_sentences(incomplete: Sequence[Incomplete]) -> list[str]:
    """Say what went wrong in this run."""
    entries = [entry for entry in incomplete if not is_routine(entry)]
    sentences = []
    for alike in grouped(entries, lambda entry: (entry.why, entry.paths)):
        what = listing([entry.what for entry in alike], 4)
        if alike[0].paths:
            what += f", for {listing([code(path, 80) for path in alike[0].paths], 2)}"
        sentences.append(f"Not done: {what} ({alike[0].why.removesuffix('.')}).")
    return sentences


def routine_sentence(review: Review) -> str | None:
    """Say, for the small print, what a setting, the runner or the tests' result ruled out."""
    routine = [entry for entry in review.incomplete if is_routine(entry)]
    clauses = []
    for alike in grouped(routine, lambda entry: entry.why):
        clauses.append(f"{listing([entry.what for entry in alike], 4)} ({alike[0].why})")
    return f"Left out: {'; '.join(clauses)}." if clauses else None


def tests_sentence(tests: TestOutcome, commit: str, uncommitted: Uncommitted | None) -> str:
    at = _PLACES_OF_WORK[uncommitted] if uncommitted else f"at {code(commit[:7])}"
    sentences = [_status_sentence(tests, at)]
    for label, excused in (
        ("Failed, then passed when run again", tests.flaky),
        ("Already failing on the base", tests.already_failing),
    ):
        if excused:
            sentences.append(f"{label}: {listing([code(test, 120) for test in excused])}.")
    return " ".join(sentences)


def _status_sentence(tests: TestOutcome, at: str) -> str:
    if tests.status == "not-run":
        reason = f": {tests.reason}" if tests.reason else ""
        return f"Tests were not run {at}{reason}."
    if tests.status == "unconfirmed":
        return f"Tests are unconfirmed {at}: {tests.reason}."
    if tests.exit_code_only and not tests.failed:
        verb = "succeeds" if tests.status == "passed" else "fails"
        return f"The test command {verb} {at} (exit code only)."
    skipped = f" ({tests.skipped:,} skipped)" if tests.skipped else ""
    if tests.status == "passed":
        if not tests.passed:
            return f"Tests pass {at}."
        return f"{count(tests.passed, 'test passes', 'tests pass')} {at}{skipped}."
    if not tests.failed:
        return f"Tests fail {at}: {tests.reason}."
    passing = f"; {count(tests.passed, 'passes', 'pass')}" if tests.passed else ""
    return f"{count(len(tests.failed), 'test fails', 'tests fail')} {at}{passing}{skipped}."


def tests_provenance(tests: TestOutcome) -> str | None:
    if tests.source is None:
        return None
    took = f" in {tests.seconds:,.0f} s" if tests.seconds and tests.seconds >= 1 else ""
    interpreter = f", with {code(tests.python)}" if tests.python else ""
    return f"Tests: {tests.source}{took}{interpreter}."


def skip_sentence(measurement: Measurement) -> str | None:
    """What the reader can pass over."""
    files = measurement.files
    cosmetic = [file for file in files if file.cosmetic and file.status == "modified" and _has_new_text(file)]
    renamed = [file for file in files if file.cosmetic and file.status == "renamed"]
    generated = [file for file in files if file.role == "generated" and not (file.migration or file.cosmetic)]
    moved = [d for file in files for d in file.definitions if d.status == "moved" and not d.moved_to]
    groups = [
        (len(cosmetic), "file", "with formatting or comments only"),
        (len(renamed), "file", "only renamed"),
        (len(moved), "definition", "that only moved"),
        (len(generated), "generated file", ""),
    ]
    skippable = [f"{count(number, noun)} {why}".strip() for number, noun, why in groups if number]
    return f"Skip {listing(skippable, 4)}." if skippable else None


def _has_new_text(file: FileChange) -> bool:
    return (file.lines_added, file.lines_deleted) != (0, 0)


def baseline_sentence(baseline: Baseline) -> str:
    if baseline.usable:
        return f"Compared with {baseline.description}."
    return f"There is no baseline: {baseline.description}, and it takes {MIN_SAMPLES}."


def baseline_sentences(review: Review) -> list[str]:
    if not any(file.role == "implementation" for file in review.files):
        return []
    # A benchmark that is too small has a note of its own, with the remedy.
    return [baseline_sentence(one) for one in review.baselines if one.usable or one.source != "benchmark"]


def flagging_benchmarks(review: Review) -> list[str]:
    """A reader knows their own history, but cannot weigh a benchmark's flag without knowing its tasks."""
    if not any(outlier.source == "benchmark" for outlier in review.outliers):
        return []
    return [baseline_sentence(one) for one in review.baselines if one.usable and one.source == "benchmark"]


def authorship_sentence(review: Review) -> str:
    if not review.authorship.ai:
        return "No AI mark found."
    return f"AI mark: {listing(review.authorship.evidence, 2)}."


def small_print(review: Review) -> list[str]:
    """What the fold says of how the review was made."""
    sentences = [
        f"Verdict: {VERDICT_NAMES[review.verdict].lower()}.",
        *baseline_sentences(review),
        tests_provenance(review.tests),
        authorship_sentence(review),
        f"{UNITS} {CAVEAT}",
    ]
    return [sentence for sentence in sentences if sentence]


def file_remark(file: FileChange) -> str:
    """What sets a file apart in the list of all files, if anything."""
    remarks = []
    if file.old_path:
        remarks.append(f"renamed from {code(file.old_path)}")
    elif file.status != "modified":
        remarks.append(file.status)
    if file.unmeasured:
        remarks.append(f"not measured: {file.unmeasured}")
    elif file.cosmetic:
        remarks.append("same code")
    return ", ".join(remarks)


def file_size(file: FileChange) -> str:
    if file.churn is not None:
        return f"+{file.units_added:,} −{file.units_deleted:,} units"
    if file.lines_added is not None:
        return f"+{file.lines_added:,} −{file.lines_deleted:,} lines"
    return ""
