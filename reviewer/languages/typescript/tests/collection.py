"""The files that vitest, jest, mocha and `node --test` collect."""

import re
from collections.abc import Hashable
from posixpath import basename, dirname, join

from reviewer.errors import ReviewerError
from reviewer.git.snapshot import Snapshot
from reviewer.languages.typescript.tests.selections import (
    ANY_RUNNER,
    Selection,
    default_selections,
    selections_in,
)
from reviewer.languages.typescript.wiring import WIRING
from reviewer.model.test_records import Test
from reviewer.prose import code
from reviewer.reading.collection import Exclusion, folders_above
from reviewer.reading.reading import Reading
from reviewer.reading.version import Version

# These have a runner of their own, beside the package's.
_OTHER_RUNNER = re.compile(r"@playwright/test|\bcy\.\w+\(|\bDeno\.test\b")


class TypeScriptCollection:
    def __init__(self, reading: Reading, commit: Snapshot) -> None:
        self._reading = reading
        self._commit = commit
        self._configured_by_folder: dict[str, list[Selection]] = {}

    def file_exclusion(self, path: str) -> Exclusion | None:
        exclusion = _exclusion_from_all(path, self._selections_for(path))
        if exclusion and _OTHER_RUNNER.search(self._reading.version(self._commit, path).text):
            return _exclusion_from_all(path, [ANY_RUNNER])
        return exclusion

    def test_exclusion(self, version: Version, test: Test) -> Exclusion | None:
        return None

    def naming(self, path: str) -> Hashable:
        """These runners take a test by any title."""
        return None

    def brings_in(self, user: Version, path: str, test: Test) -> bool:
        uses = WIRING.uses(user.path, user.text.encode())
        return any(path in WIRING.resolve(use, user.path, self._commit) for use in uses)

    def _selections_for(self, path: str) -> list[Selection]:
        """Go by the nearest folder that has a runner's settings, or a package that names a runner."""
        for folder in folders_above(path):
            if folder not in self._configured_by_folder:
                self._configured_by_folder[folder] = self._selections_in(folder)
            if self._configured_by_folder[folder]:
                return self._configured_by_folder[folder]
        return [ANY_RUNNER]

    def _selections_in(self, folder: str) -> list[Selection]:
        selections = []
        for path, is_folder in self._commit.entries(folder):
            if not is_folder and re.match(r"vite|jest|package\.json$", basename(path)):
                selections += selections_in(self._reading.version(self._commit, path))
        manifest = self._reading.version(self._commit, join(folder, "package.json"))
        configured = {selection.runner for selection in selections}
        defaults = [default for default in default_selections(manifest) if default.runner not in configured]
        return selections + defaults


def _exclusion_from_all(path: str, selections: list[Selection]) -> Exclusion | None:
    exclusions = []
    for selection in selections:
        try:
            exclusion = selection.exclusion(path)
        except re.error:
            place = code(selection.source or dirname(path))
            raise ReviewerError(f"a pattern for test files in {place} could not be read") from None
        if exclusion is None:
            return None
        exclusions.append(exclusion)
    return exclusions[0]
