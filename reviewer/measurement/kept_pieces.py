"""The units of the base's files, kept on disk, so that a later review parses only what differs."""

from reviewer.git.cache import Store, entry_name
from reviewer.git.change import ChangedFile
from reviewer.git.repository import Repository
from reviewer.reading.pieces import Pieces, learn

_MAX_FILES = 500
# A smaller file is parsed about as quickly as its entry is read.
_LEAST_BYTES = 4_000


class KeptPieces:
    """One entry for each path. When the base moves on, most of its pieces still serve."""

    def __init__(self, repository: Repository) -> None:
        self._store = Store(repository, "pieces-1", Pieces, _MAX_FILES)
        self._recalled: dict[str, set[bytes]] = {}

    def recall(self, file: ChangedFile) -> bool:
        """Learn the pieces that are kept of a file, and return whether there are any."""
        if file.old is None or file.old.size < _LEAST_BYTES or len(self._recalled) == _MAX_FILES:
            return False
        pieces = self._store.recall(_name_of(file)) or {}
        self._recalled[file.path] = set(pieces)
        learn(pieces)
        return bool(pieces)

    def remember(self, file: ChangedFile, pieces_of_base: Pieces) -> None:
        recalled = self._recalled.get(file.path)
        if recalled is not None and not recalled.issuperset(pieces_of_base):
            self._store.remember(_name_of(file), pieces_of_base)


def _name_of(file: ChangedFile) -> str:
    return entry_name(file.old_path or file.path)
