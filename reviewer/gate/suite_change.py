"""What a change does to one suite's tests, their fixtures and the runner's settings."""

from collections import Counter
from functools import cached_property

from reviewer.git.snapshot import Snapshot
from reviewer.matching import grouped
from reviewer.model.mutant import Mutant
from reviewer.model.test_records import Test, TestFile
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version
from reviewer.runners.record import Case
from reviewer.runners.runner import Overlay, Suite

_SNAPSHOTS = (".ambr", ".snap", ".golden")


class SuiteChange:
    def __init__(self, reading: Reading, suite: Suite) -> None:
        self.reading = reading
        self.change = reading.change
        self._runner = suite.runner
        covers = set(suite.covers)
        covered = [file for file in reading.files if file.path in covers]
        self.test_files = [file for file in covered if self._belongs_to_tests(file)]
        self.settings_files = [file for file in covered if suite.runner.changes_settings(file.changed)]
        self.code_files = [file for file in covered if self._is_code_under_test(file)]
        self._head_paths = {file.old_path: file.path for file in reading.files}
        self._base_paths = {file.path: file.old_path for file in reading.files}
        self._tests_by_name: dict[Version, dict[str, Test]] = {}

    def path_in_head(self, path: str) -> str:
        return self._head_paths.get(path, path)

    def path_in_base(self, path: str) -> str:
        return self._base_paths.get(path, path)

    def case_in_head(self, case: Case) -> Case:
        return Case(self.path_in_head(case.path), case.name)

    def is_in_our_language(self, path: str) -> bool:
        language = self.reading.language_of(path)
        return language is not None and self._runner.family in (None, language.family)

    def records_of(self, version: Version) -> TestFile | None:
        """Return a file's test records, or None if it is in another language or cannot be read."""
        if not self.is_in_our_language(version.path) or not version.tests.is_readable:
            return None
        return version.tests

    def tests_in(self, version: Version) -> dict[str, Test]:
        if version not in self._tests_by_name:
            records = self.records_of(version)
            self._tests_by_name[version] = {test.name: test for test in records.tests} if records else {}
        return self._tests_by_name[version]

    def test_at(self, commit: Snapshot, case: Case) -> Test | None:
        return self.tests_in(self.reading.version(commit, case.path)).get(case.name)

    def is_new(self, case: Case) -> bool:
        """Whether a test of the head has no namesake in its file on the base."""
        return self.test_at(self.change.base, Case(self.path_in_base(case.path), case.name)) is None

    @cached_property
    def new_or_edited_tests(self) -> dict[Case, Test]:
        """Those of the head. A test that was only moved or renamed is neither."""
        known: set[str] = set()
        for file in self.test_files:
            known.update(test.code for test in self.tests_in(file.old).values())
        found = {}
        for file in self.test_files:
            for name, test in self.tests_in(file.new).items():
                if test.code not in known:
                    found[Case(file.path, name)] = test
        return found

    @cached_property
    def steering_files(self) -> list[SourceFile]:
        """The changed files that can decide which tests run, and what is reported of them."""
        hook_files = [file for file in self.test_files if self._runner.is_hook_file(file.path)]
        return [file for file in hook_files if self.changes_support(file)] + self.settings_files

    def changes_support(self, file: SourceFile) -> bool:
        """Whether a file's fixtures, helpers or data change in a way that an unchanged test may feel."""
        old = self.records_of(file.old)
        new = self.records_of(file.new)
        if old is None or new is None:
            return True
        if old.support.keys() - new.support.keys():
            return True
        return any(new.support[added] for added in new.support.keys() - old.support.keys())

    @cached_property
    def logic(self) -> tuple[Counter[str], Counter[str]]:
        """What decides the changed code's behaviour, before and after."""
        before: Counter[str] = Counter()
        after: Counter[str] = Counter()
        for files in grouped(self.code_files, lambda file: file.family):
            language = files[0].language
            assert language
            before += language.logic([file.old for file in files])
            after += language.logic([file.new for file in files])
        return before, after

    @cached_property
    def mutants(self) -> list[Mutant]:
        mutants = []
        for files in grouped(self.code_files, lambda file: file.family):
            language = files[0].language
            assert language
            mutants += language.mutants(self.reading, files)
        return mutants

    def tests_of(self, commit: Snapshot) -> Overlay:
        """Return the files to write over the other commit to give it this one's tests."""
        overlay = {}
        for file in (*self.test_files, *self.settings_files):
            for path in (file.old_path, file.path):
                overlay[path] = commit.read(path)
        return overlay

    def _belongs_to_tests(self, file: SourceFile) -> bool:
        if file.role == "test" or file.path.endswith(_SNAPSHOTS):
            return True
        # A generated fixture is still a fixture.
        return file.role != "implementation" and self.reading.roles.by_name(file.path) == "test"

    def _is_code_under_test(self, file: SourceFile) -> bool:
        return file.role == "implementation" and self.is_in_our_language(file.path)
