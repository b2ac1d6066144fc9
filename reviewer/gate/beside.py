"""`--deep`: runs of our own beside a report or a test command, for the stages that those cannot serve.

The given results keep the verdict. Ours may excuse one of their failures, and never add one.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from reviewer.findings import incomplete
from reviewer.gate.causes import steady_cause
from reviewer.gate.excuses import ALL_FAIL_ON_BASE, name_or_count, without_failures
from reviewer.gate.mutation.survivors import survivors_of_all
from reviewer.gate.reach import affected_old_tests
from reviewer.gate.run import GateRun
from reviewer.prose import code

_SEEN_IN_TESTS_LINE = (incomplete.TESTS_FAIL, incomplete.NOT_ALL_RAN, incomplete.UNCONFIRMED)


def scope_beside(given: GateRun, own: GateRun) -> dict[str, None] | None:
    """Return the test files and folders that our run needs, or None if the whole suite is quick enough."""
    seconds = given.record.ended.seconds if given.record.ended else given.record.reported_seconds
    if seconds is not None and seconds <= own.reading.settings.extra_run_timeout:
        return None
    suite = own.suite_change
    paths = _files_of_failures(given, own)
    for file in suite.test_files:
        if suite.tests_in(file.old) or suite.tests_in(file.new):
            paths += [file.old_path, file.path]
    paths += affected_old_tests(suite)
    return dict.fromkeys(paths)


def take_evidence(given: GateRun, own_runs: Sequence[GateRun]) -> None:
    """Add what our runs showed to the run that gives the verdict."""
    served: set[str] = set()
    for own in own_runs:
        served.update(own.suite.covers)
    files = [*given.suite_change.code_files, *given.suite_change.test_files]
    if own_runs and all(file.path in served for file in files if file.language):
        given.incomplete = [entry for entry in given.incomplete if not incomplete.lacks_ability(entry)]

    given.survivors = {survivor.mutant: survivor for survivor in survivors_of_all(own_runs)}
    reported_checks = {hit.check for hit in given.hits}
    for own in own_runs:
        _excuse_failures(given, own)
        given.hits += [hit for hit in own.hits if hit.check not in reported_checks]
        given.unrun_lines.update(own.unrun_lines)
        if own.outcome.status == "passed":
            given.notes += own.notes
        if own.is_tampered and given.outcome.status == "passed":
            given.outcome = replace(given.outcome, status="unconfirmed", reason=incomplete.TAMPERED)
        for entry in own.incomplete:
            # The review's line on the tests speaks of the given results, so it cannot explain this.
            if entry.why in _SEEN_IN_TESTS_LINE and given.outcome.status == "passed":
                entry = replace(entry, why=_trouble_of(own))
            given.incomplete.append(entry)


def _files_of_failures(given: GateRun, own: GateRun) -> list[str]:
    """A report names a test's file in its own way, but always with the file's stem."""
    words: set[str] = set()
    for test in given.outcome.failed:
        words.update(_words(test))
    if not words:
        return []
    paths = []
    for path, _ in own.change.head.blobs():
        is_named = PurePosixPath(path).name.partition(".")[0] in words
        if is_named and own.reading.roles.by_name(path) == "test":
            paths.append(path)
    return paths


def _excuse_failures(given: GateRun, own: GateRun) -> None:
    excused = []
    passing = []
    for test in given.outcome.failed:
        own_id = _own_id(test, own)
        if own_id is None:
            continue
        result = own.record.results[own_id]
        # Where our checkout lacks something, a test fails on both sides for quite another reason.
        is_same_failure = steady_cause(result) == steady_cause(given.record.results[test])
        if own_id in own.outcome.already_failing and is_same_failure:
            excused.append(test)
        elif result.outcome == "passed":
            passing.append(test)
    if passing:
        given.notes.append(f"{name_or_count(passing)} passed when reviewer ran the commit by itself.")
    if not excused:
        return
    outcome = without_failures(given.outcome, excused, given.record)
    if outcome.status == "passed":
        outcome = replace(outcome, status="unconfirmed", reason=ALL_FAIL_ON_BASE)
    given.outcome = replace(outcome, already_failing=(*outcome.already_failing, *excused))


def _own_id(reported: str, own: GateRun) -> str | None:
    """Find the one test of ours that a report's name stands for. Our ids may start in a folder above."""
    words = _words(reported)
    matches = [test for test in own.record.results if _words(test)[-len(words) :] == words]
    return matches[0] if len(matches) == 1 else None


def _words(test: str) -> list[str]:
    return re.split(r"[./\\:]+", test.replace(".py::", "::"))


def _trouble_of(own: GateRun) -> str:
    failed = own.record.having("failed")
    if failed:
        trouble = f"{name_or_count(failed)} failed with {code(own.record.results[failed[0]].cause, 120)}"
    else:
        trouble = own.outcome.reason or own.record.gap or "they did not all pass"
    return f"in reviewer's own run of the tests, {trouble}; see `reviewer doctor`"
