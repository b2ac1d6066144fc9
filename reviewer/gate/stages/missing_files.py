"""Failures for want of a file that no checkout has: an ignored one, or one that the clone never fetched."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from reviewer.gate.excuses import name_or_count, without_failures
from reviewer.gate.run import GateRun
from reviewer.gate.stage import Stage
from reviewer.git import lfs
from reviewer.git.entries import unavailable_files
from reviewer.git.fetch import NOT_FETCHED
from reviewer.prose import code, listing
from reviewer.runners.ignored_files import LeftBehind, is_named_in_code
from reviewer.runners.record import Record
from reviewer.runners.runner import EVERYTHING, Ability, Selection

_WITH_FILES = "running the failed tests with your ignored files"
_WITHOUT_FILES = "running the failed tests without your ignored files"


def _explain_failures(run: GateRun) -> None:
    change = run.change
    unavailable = unavailable_files(change.repository, change.head_commit)
    if unavailable:
        run.not_done("searching and testing", NOT_FETCHED, unavailable)
    if not _errors(run):
        return
    _excuse_unfetched(run, unavailable, "which this partial clone lacks; make its remote reachable")
    pointers = lfs.unfetched_files(change.head_commit, change.head)
    _excuse_unfetched(
        run, pointers, "which Git LFS has not fetched; run `git lfs install` and `git lfs pull`"
    )
    _excuse_ignored(run)


def _errors(run: GateRun) -> dict[str, str]:
    """Return the message of each failure that blocks the change, or leaves it unconfirmed."""
    errors = {failure.test: failure.message for failure in run.outcome.failures}
    for test in run.outcome.already_failing:
        if test in run.record.results:
            errors[test] = run.record.results[test].message
    broken = run.record.setup_failure
    if broken and not errors:
        errors[broken.path or "the tests' setup"] = broken.message
    return errors


def _excuse_unfetched(run: GateRun, paths: Sequence[str], remedy: str) -> None:
    """Excuse the tests that seem to read these files. No trial can tell, since nobody here has them."""
    if not paths:
        return
    changed = {file.path for file in run.reading.files}
    test_files = {failure.test: failure.path for failure in run.outcome.failures}
    errors = _errors(run)
    excused = []
    for test, message in errors.items():
        is_named = lfs.POINTER_START in message or any(PurePosixPath(path).name in message for path in paths)
        # An old test that passes on the base does without them, unless the change touches one.
        test_file = run.record.path_of(test) if test in run.record.results else test_files.get(test)
        may_be_new = test_file is None or test_file in changed
        if is_named or changed.intersection(paths) or (may_be_new and _is_any_read(run, paths)):
            excused.append(test)
    if excused:
        _excuse(run, excused, f"may need {listing([code(path) for path in paths])}, {remedy}")


def _is_any_read(run: GateRun, paths: Sequence[str]) -> bool:
    names = {PurePosixPath(path).name for path in paths}
    names.update(PurePosixPath(path).parent.name for path in paths if "/" in path)
    return any(is_named_in_code(run.reading, name) for name in names)


def _excuse_ignored(run: GateRun) -> None:
    errors = _errors(run)
    left_behind = LeftBehind(run.reading)
    blocking = {failure.test: failure.message for failure in run.outcome.failures}
    suspects = left_behind.suspects(blocking.values()) if blocking else []
    excused = _passing_with(run, list(blocking), left_behind.contents(suspects)) if suspects else None
    if excused is None:
        # With no trial, an error's own words are all that we have.
        excused = [test for test, message in errors.items() if left_behind.named_in(message)]
        verb = "may need"
    else:
        verb = "needs" if len(excused) == 1 else "need"
    if excused:
        needed = left_behind.suspects([errors[test] for test in excused])
        files = listing([code(entry) for entry in needed])
        setting = code(left_behind.setting_for(needed))
        _excuse(run, excused, f"{verb} {files}, which git ignores; add {setting} to the settings")


def _passing_with(run: GateRun, tests: list[str], files: Mapping[str, bytes] | None) -> list[str] | None:
    """Return the tests that pass once they have these files, or None if that cannot be tried.

    Nothing that the trial prints is kept, as the files may hold secrets.
    """
    if files is None or not run.reading.settings.rerun_failures:
        return None
    selection = EVERYTHING
    if Ability.SELECT_TESTS in run.runner.abilities and all(test in run.record.results for test in tests):
        selection = Selection(run.record.selection_paths(tests))
    trial = run.run_tests(_WITH_FILES, run.change.head_commit, selection, files)
    if trial.gap:
        return None
    passing = [test for test in tests if _passes(test, trial, run.record)]
    if not passing or selection == EVERYTHING:
        return passing
    # A test may pass just because those that usually run before it did not.
    control = run.run_tests(_WITHOUT_FILES, run.change.head_commit, selection)
    return [test for test in passing if not _passes(test, control, run.record)]


def _passes(test: str, record: Record, first: Record) -> bool:
    if test in record.results or test in first.collected:
        return record.outcome_of(test) == "passed"
    # A file that could not be loaded, or a whole command, has no result when all is well.
    return record.gap is None


def _excuse(run: GateRun, tests: Sequence[str], explanation: str) -> None:
    reason = f"{name_or_count(tests)} {explanation}"
    outcome = without_failures(run.outcome, tests, run.record)
    if outcome.failures:
        run.outcome = outcome
        run.notes.append(f"{reason}.")
    else:
        run.outcome = replace(outcome, status="unconfirmed", reason=reason)


STAGE = Stage(what="looking for files that the tests lack", applies=lambda run: True, run=_explain_failures)
