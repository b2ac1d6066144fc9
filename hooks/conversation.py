"""What the stop hook remembers of one conversation. Losing it costs at most a repeated message."""

from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import msgspec
from msgspec import Struct

from reviewer.git.cache import cache_folder
from reviewer.git.repository import Repository

_FOLDER = "conversations-1"
_MAX_KEPT = 200


class Start(Struct, frozen=True):
    """The working copy as the conversation found it."""

    commit: str
    tree: str
    head: str | None
    # The length of HEAD's reflog. Commits that it lists later are the agent's.
    moves: int | None = None


class Conversation(Struct):
    start: Start | None = None
    # The stop hook's own settings, as they were at the start.
    hook: str | None = None
    # The last tree that needs no further look, and what the user has still to be told of it.
    finished_tree: str | None = None
    untold: str | None = None
    # The keys of the problems that sent the agent back, and of those that the user was shown.
    sent: set[str] = set()
    shown: set[str] = set()
    # How often it was sent back since the user's last prompt.
    rounds: int = 0
    # Whether our last answer did. If so, the next stop follows the same prompt.
    was_sent_back: bool = False
    # The tests that failed last, and the work in which they did.
    failing: tuple[str, ...] = ()
    failing_commit: str | None = None


class Memory:
    def __init__(self, repository: Repository, agent: str, conversation: str) -> None:
        # Linked worktrees share the folder.
        key = ascii([agent, conversation, str(repository.work_tree)])
        self._path = cache_folder(repository) / _FOLDER / blake2b(key.encode(), digest_size=16).hexdigest()

    def recall(self) -> Conversation | None:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=Conversation)
        except (OSError, msgspec.DecodeError):
            return None

    def keep(self, conversation: Conversation) -> None:
        """Raise if it cannot be kept: an agent that is sent back with no record would loop."""
        folder = self._path.parent
        folder.mkdir(parents=True, exist_ok=True)
        self._path.write_bytes(msgspec.json.encode(conversation))
        with suppress(OSError):
            for old in sorted(folder.iterdir(), key=_last_written)[:-_MAX_KEPT]:
                old.unlink()


def _last_written(path: Path) -> float:
    return path.stat().st_mtime
