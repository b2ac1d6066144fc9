"""Tests that the runner collected before, and that the head still has but no longer collects."""

from collections.abc import Iterator, Sequence
from posixpath import basename, splitext
from typing import NamedTuple

from reviewer.checks.ci.commands import exclusions, runs_in
from reviewer.checks.testing.suite import Suite, runs
from reviewer.languages.table import LANGUAGES
from reviewer.matching import grouped
from reviewer.model.hit import Hit
from reviewer.model.results import Severity
from reviewer.model.rule import Rule, Subject, in_order
from reviewer.model.test_records import Test
from reviewer.prose import code, count
from reviewer.reading.collection import Exclusion, folders_above
from reviewer.reading.language import Language
from reviewer.reading.reading import Reading
from reviewer.reading.search import head_paths
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version

_UNCOLLECTED = Rule("test-removed", "Tests no longer collected")


class _Kept(NamedTuple):
    """A test that both commits define."""

    old_file: Version
    old: Test
    file: Version
    new: Test


class _Lost(NamedTuple):
    kept: _Kept
    exclusion: Exclusion


def check(reading: Reading) -> Iterator[Hit]:
    hits = []
    for language in _languages(reading):
        lost = _Comparison(reading, language).lost_tests()
        for alike in grouped(lost, lambda one: (one.kept.file.path, one.exclusion)):
            hits.append(_hit(alike, reading))
    yield from in_order(hits)


def _languages(reading: Reading) -> list[Language]:
    """List one language of each family whose files, or whose runner's settings, the change touches."""
    by_family = {}
    for language in LANGUAGES:
        if any(file.family == language.family or _steers(file, language) for file in reading.files):
            by_family[language.family] = language
    return list(by_family.values())


def _steers(file: SourceFile, language: Language) -> bool:
    pattern = language.conventions.collection_file
    return any(pattern.search(path) for path in (file.path, file.old_path))


class _Comparison:
    def __init__(self, reading: Reading, language: Language) -> None:
        self._reading = reading
        self._language = language
        self._before = language.collection(reading, reading.change.base)
        self._after = language.collection(reading, reading.change.head)
        self._users: dict[str, list[Version]] = {}

    def lost_tests(self) -> list[_Lost]:
        lost = []
        for kept in (*self._in_changed_files(), *self._in_other_files()):
            exclusion = self._after.file_exclusion(kept.file.path)
            exclusion = exclusion or self._after.test_exclusion(kept.file, kept.new)
            if exclusion and self._ran_before(kept) and not self._runs_another_way(kept):
                lost.append(_Lost(kept, exclusion))
        return lost

    def _in_changed_files(self) -> Iterator[_Kept]:
        left_out = set(self._reading.files_past_the_limit)
        files = [file for file in self._reading.files if self._is_ours(file.path) and file not in left_out]
        collected = [file for file in files if file.old.blob and self._was_collected(file.old_path)]
        suite = Suite(collected)
        pairs = suite.pairs
        if suite.gone:
            # They may have moved to any file. One that had them all along did not take them over.
            others = [file for file in files if file not in collected]
            pairs = Suite(collected + others).pairs
        for pair in pairs:
            yield _Kept(pair.old_file.old, pair.old, pair.file.new, pair.new)

    def _in_other_files(self) -> Iterator[_Kept]:
        reading = self._reading
        if not any(_steers(file, self._language) for file in reading.files):
            return
        changed = {file.path for file in reading.files}
        for path in reading.once(head_paths):
            if path in changed or not self._is_ours(path) or self._before.file_exclusion(path):
                continue
            if self._after.file_exclusion(path) or self._before.naming(path) != self._after.naming(path):
                version = reading.version(reading.change.head, path)
                yield from (_Kept(version, test, version, test) for test in version.tests.tests)

    def _is_ours(self, path: str) -> bool:
        language = self._reading.language_of(path)
        return language is not None and language.family == self._language.family

    def _was_collected(self, path: str) -> bool:
        return self._before.file_exclusion(path) is None

    def _ran_before(self, kept: _Kept) -> bool:
        path = kept.old_file.path
        roles = self._reading.roles
        if not self._was_collected(path) or self._before.test_exclusion(kept.old_file, kept.old):
            return False
        return runs(kept.old) and roles.of(path) not in ("vendored", "docs") and not roles.is_sample(path)

    def _runs_another_way(self, kept: _Kept) -> bool:
        path = kept.file.path
        if not self._reading.once(_new_test_arguments).isdisjoint((path, *folders_above(path))):
            return True
        return any(self._after.brings_in(user, path, kept.new) for user in self._collected_users(path))

    def _collected_users(self, path: str) -> list[Version]:
        """List the head's collected files that mention a file's name."""
        reading = self._reading
        if path not in self._users:
            self._users[path] = []
            for user in reading.head_files_holding([splitext(basename(path))[0]]):
                if user != path and self._is_ours(user) and not self._after.file_exclusion(user):
                    self._users[path].append(reading.version(reading.change.head, user))
        return self._users[path]


def _new_test_arguments(reading: Reading) -> set[str]:
    """List the words of the test commands that the change adds, such as a job for one folder."""
    words: set[str] = set()
    for file in reading.files:
        if file.language or file.role == "docs":
            continue
        for number in file.added_lines.intersection(range(len(file.new.lines) + 1)):
            for run in runs_in(file.new.lines[number - 1], file.path, number):
                if run.kind == "tests" and not exclusions(run.command):
                    words.update(word.strip("\"',/").removeprefix("./") for word in run.command.split()[1:])
    return words - {""}


def _hit(lost: Sequence[_Lost], reading: Reading) -> Hit:
    kept, exclusion = lost[0]
    path = kept.file.path
    evidence = f"has {count(len(lost), 'test')} that the runner no longer collects"
    if kept.old_file.path != path:
        evidence += f", from {code(kept.old_file.path)}"
    evidence += f": {exclusion.why}"
    subject = Subject(path, code(path))

    source = next((file for file in reading.files if file.path == exclusion.source), None)
    if source is None:
        return _UNCOLLECTED.hit(path, kept.new.line, "high", subject, evidence)
    edits_code = any(file.role == "implementation" for file in reading.files)
    severity: Severity = "high" if edits_code else "medium"
    return _UNCOLLECTED.hit(source.path, _line_holding(exclusion.text, source), severity, subject, evidence)


def _line_holding(text: str, file: SourceFile) -> int:
    """Find the rule in its file, and prefer a line that the change adds."""
    numbers = [number for number, line in enumerate(file.new.lines, 1) if text in line]
    added = [number for number in numbers if number in file.added_lines]
    return min(added or numbers or file.added_lines or [1])
