"""The files of one project at one commit, as far as they tell how its tests run."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from reviewer.git.snapshot import LooseBlob, Snapshot
from reviewer.reading.version import text_of
from reviewer.runners.runner import Overlay

_TEST_FILE = re.compile(r"(^|/)(test\w*|\w*_test)\.py$")
_WORKFLOW = re.compile(r"\.github/workflows/[^/]+\.ya?ml")


class ProjectFiles:
    """Paths start from the project's folder, unless a name says otherwise."""

    def __init__(self, commit: Snapshot, folder: str, overlay: Overlay | None = None) -> None:
        self.folder = folder
        self._commit = commit
        self._overlay = overlay or {}

    @cached_property
    def repository_paths(self) -> list[str]:
        paths = {path for path, _ in self._commit.blobs()}
        for path, content in self._overlay.items():
            if content is None:
                paths.discard(path)
            else:
                paths.add(path)
        return sorted(paths)

    @cached_property
    def paths(self) -> list[str]:
        prefix = "" if self.folder == "." else f"{self.folder}/"
        return [path.removeprefix(prefix) for path in self.repository_paths if path.startswith(prefix)]

    @cached_property
    def test_files(self) -> dict[str, str]:
        """The text of each file that is named like a test module."""
        return {path: self.text(path) for path in self.paths if _TEST_FILE.search(path)}

    @cached_property
    def workflows(self) -> list[str]:
        """The text of each of the repository's workflows."""
        return [self.repository_text(path) for path in self.repository_paths if _WORKFLOW.fullmatch(path)]

    def text(self, path: str) -> str:
        return self.repository_text((PurePosixPath(self.folder) / path).as_posix())

    def repository_text(self, path: str) -> str:
        if path in self._overlay:
            return text_of(LooseBlob(self._overlay[path] or b""))
        return text_of(self._commit.blob(path))
