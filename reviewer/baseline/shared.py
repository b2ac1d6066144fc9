"""One history, measured once for all who ask."""

from collections.abc import Iterable

from reviewer.baseline.history import History, build_history
from reviewer.baseline.samples import Population
from reviewer.git.repository import Repository
from reviewer.progress import Progress, silent
from reviewer.settings import Settings


class SharedHistory:
    def __init__(self, repository: Repository, tip: str, settings: Settings) -> None:
        self._repository, self._tip, self._settings = repository, tip, settings
        self._built: dict[str, History | Exception] = {}

    def of(self, family: str, progress: Progress) -> History:
        """Return a language's history. One that failed raises the same error, and is not built again."""
        if family not in self._built:
            self._built[family] = self._build(family, progress)
        built = self._built[family]
        if isinstance(built, Exception):
            raise built
        return built

    def populations_of(self, families: Iterable[str]) -> list[Population]:
        return [self.of(family, silent).population for family in sorted(set(families))]

    def _build(self, family: str, progress: Progress) -> History | Exception:
        try:
            return build_history(self._repository, self._tip, family, self._settings, progress)
        except Exception as error:
            return error
