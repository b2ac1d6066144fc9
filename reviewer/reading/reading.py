"""A change, read once. The gate, the checks and the checklist all work from this."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Protocol

from reviewer.git.change import Change
from reviewer.git.search import files_holding
from reviewer.git.snapshot import Snapshot
from reviewer.limits import MAX_CHECKED_FILES
from reviewer.model.results import Measurement, Role
from reviewer.reading.language import Language
from reviewer.reading.memo import Memo
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version
from reviewer.settings import Settings


class Roles(Protocol):
    """The part that any file of either commit plays, with the project's settings applied."""

    def of(self, path: str) -> Role: ...

    def by_name(self, path: str) -> Role:
        """Return the role that a file has before `.gitattributes` and its header apply."""

    def is_sample(self, path: str) -> bool:
        """Whether a file looks like code, but is material for tests or for a generator."""

    def is_source(self, path: str) -> bool:
        """Whether a file is code, in a language that we measure or not."""


class Reading(Memo):
    def __init__(
        self,
        change: Change,
        settings: Settings,
        roles: Roles,
        language_of: Callable[[str], Language | None],
        files: Sequence[SourceFile],
        measurement: Measurement,
    ) -> None:
        super().__init__()
        self.change = change
        self.settings = settings
        self.roles = roles
        self.language_of = language_of
        self.files = files
        self.measurement = measurement
        self._versions: dict[tuple[Snapshot, str], Version] = {}
        for file in files:
            self._versions[change.base, file.old_path] = file.old
            self._versions[change.head, file.path] = file.new

    @cached_property
    def checked_files(self) -> list[SourceFile]:
        """The changed files that were measured, and that people wrote."""
        left_out = set(self.files_past_the_limit)
        return [file for file in self._checkable_files if file not in left_out]

    @cached_property
    def files_past_the_limit(self) -> list[SourceFile]:
        """What the checks leave out of a very large change. Tests and large edits are kept first."""

        def priority(file: SourceFile) -> tuple[bool, int]:
            assert file.comparison
            return file.role != "test", -file.comparison.edits.churn

        return sorted(self._checkable_files, key=priority)[MAX_CHECKED_FILES:]

    def checked(self, *roles: Role) -> list[SourceFile]:
        """Return the checked files that have one of these roles."""
        return [file for file in self.checked_files if file.role in roles]

    def version(self, commit: Snapshot, path: str) -> Version:
        """Return any file of the base or the head, changed or not."""
        if (commit, path) not in self._versions:
            self._versions[commit, path] = Version(path, commit.blob(path), self.language_of(path))
        return self._versions[commit, path]

    def head_files_holding(self, texts: Collection[str], *globs: str, whole_words: bool = True) -> list[str]:
        """Search the whole head tree. It is slow in a large one: ask once, and only with a candidate."""
        return files_holding(self.change.repository, self.change.head_commit, texts, globs, whole_words)

    @cached_property
    def _checkable_files(self) -> list[SourceFile]:
        return [file for file in self.files if file.comparison and file.is_handwritten]
