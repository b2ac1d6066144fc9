"""What every check looks at: the two trees, with nothing read or parsed until it is asked for."""

from collections.abc import Collection, Mapping
from functools import cached_property

from reviewer.checks.python_edits import Edit, PythonFile, python_edits
from reviewer.checks.source import Source
from reviewer.git.change import Change
from reviewer.git.search import files_holding
from reviewer.limits import MAX_CHECKED_FILES
from reviewer.results import Role
from reviewer.settings import Settings
from reviewer.units.comparison import Comparison
from reviewer.units.unmeasurable import Unmeasurable


class Scene:
    def __init__(
        self,
        change: Change,
        settings: Settings,
        roles: Mapping[str, Role],
        compared: Mapping[str, Comparison | Unmeasurable],
    ) -> None:
        self.change, self.settings = change, settings
        self.files = [Source(file, roles[file.path], compared.get(file.path)) for file in change.files]

    @cached_property
    def python_files(self) -> list[PythonFile]:
        """Those that parse on both sides, that people wrote, and that are more than reformatted."""
        chosen = self._python_sources
        if self.unread_files:
            chosen = sorted(chosen, key=lambda pair: (pair[0].role != "test", -pair[1].edits.churn))
            chosen = sorted(chosen[:MAX_CHECKED_FILES], key=lambda pair: pair[0].path)
        return [PythonFile(*pair) for pair in chosen]

    @property
    def unread_files(self) -> int:
        return max(0, len(self._python_sources) - MAX_CHECKED_FILES)

    @cached_property
    def _python_sources(self) -> list[tuple[Source, Comparison]]:
        return [
            (file, file.comparison)
            for file in self.files
            if file.language == "python" and file.is_handwritten and file.comparison
            if not file.comparison.same_tree or file.status == "renamed"
        ]

    def edits(self, *roles: Role) -> list[Edit]:
        """The Python definitions that changed, in files of these roles or of any."""
        return [edit for edit in self._edits if not roles or edit.file.role in roles]

    def head_files_holding(self, texts: Collection[str], *globs: str, whole_words: bool = True) -> list[str]:
        """A search of the whole head tree. It is slow in a large one: ask once, and only with a candidate."""
        return files_holding(self.change.repository, self.change.head_commit, texts, globs, whole_words)

    @cached_property
    def _edits(self) -> list[Edit]:
        return python_edits(self.python_files)
