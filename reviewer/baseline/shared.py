"""One history, measured once for all who ask."""

from reviewer.baseline.history import History, build_history
from reviewer.baseline.samples import Population
from reviewer.git.repository import Repository
from reviewer.progress import Progress
from reviewer.settings import Settings


class SharedHistory:
    def __init__(self, repository: Repository, tip: str, settings: Settings) -> None:
        self._repository, self._tip, self._settings = repository, tip, settings
        self._built: dict[str, History] = {}

    def of(self, family: str, progress: Progress) -> History:
        if family not in self._built:
            self._built[family] = build_history(self._repository, self._tip, family, self._settings, progress)
        return self._built[family]

    @property
    def populations(self) -> list[Population]:
        """Those that some change was held against."""
        return [history.population for history in self._built.values()]
