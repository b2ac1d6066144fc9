"""The files of one commit."""

from collections.abc import Iterator
from functools import cached_property
from typing import cast

import pygit2
from pygit2.enums import FileMode

from reviewer.errors import ReviewerError
from reviewer.git.fetch import fetch_objects, try_to_fetch
from reviewer.git.quoting import printable
from reviewer.git.repository import Repository

REGULAR_MODES = (FileMode.BLOB, FileMode.BLOB_EXECUTABLE)
# A file that cannot be fetched is past every limit on size, so whatever minds a limit leaves it unread.
_UNKNOWN_SIZE = 2**62
# Up to this size, a file that was opened is kept, since it is mostly read again.
_SMALL_BYTES = 2**20


def load(repository: Repository, oid: pygit2.Oid | str) -> pygit2.Object:
    """An object, fetched first if a partial clone lacks it."""
    try:
        found = repository.objects.get(oid)
        if found is None and repository.is_partial:
            fetch_objects(repository, [str(oid)])
            found = repository.objects.get(oid)
    except (pygit2.GitError, OSError):
        found = None
    if found is None:
        raise ReviewerError(f"Git object {oid} is missing or damaged. Run `git fsck`, or clone again.")
    return found


def entry_name(entry: pygit2.Object) -> str:
    return printable(entry.raw_name or b"")


class Blob:
    """A regular file's content, read when it is asked for."""

    def __init__(self, repository: Repository, oid: pygit2.Oid) -> None:
        self._repository, self.oid = repository, oid

    @cached_property
    def is_available(self) -> bool:
        """Whether the content is here, or could be fetched."""
        if self._repository.objects.odb.exists(self.oid) or not self._repository.is_partial:
            return True
        return not try_to_fetch(self._repository, [str(self.oid)])

    @cached_property
    def size(self) -> int:
        try:
            return self._repository.objects.odb.read_header(self.oid)[1]
        except (KeyError, pygit2.GitError, OSError):
            return len(self.data) if self.is_available else _UNKNOWN_SIZE

    @cached_property
    def data(self) -> bytes:
        return cast(pygit2.Blob, load(self._repository, self.oid)).data

    def start(self, length: int) -> bytes:
        if not self.is_available:
            return b""
        if self.size <= _SMALL_BYTES:
            return self.data[:length]
        return bytes(memoryview(cast(pygit2.Blob, load(self._repository, self.oid)))[:length])


class LooseBlob(Blob):
    """Content that no repository holds."""

    def __init__(self, content: bytes) -> None:
        self.data, self.size, self.oid = content, len(content), pygit2.hash(content)
        self.is_available = True

    def start(self, length: int) -> bytes:
        return self.data[:length]


class Snapshot:
    def __init__(self, repository: Repository, revision: pygit2.Oid | str) -> None:
        self.repository = repository
        found = load(repository, revision)
        self.tree = self.subtree(found.tree_id if isinstance(found, pygit2.Commit) else found.id)
        self._folders: dict[str, pygit2.Tree | None] = {"": self.tree}

    def subtree(self, oid: pygit2.Oid) -> pygit2.Tree:
        return cast(pygit2.Tree, load(self.repository, oid))

    def __contains__(self, path: str) -> bool:
        return self._entry(path) is not None

    def blob(self, path: str) -> Blob | None:
        entry = self._entry(path)
        return (
            Blob(self.repository, entry.id) if entry is not None and entry.filemode in REGULAR_MODES else None
        )

    def read(self, path: str) -> bytes | None:
        blob = self.blob(path)
        return blob.data if blob else None

    def blobs(self) -> Iterator[tuple[str, Blob]]:
        """Every regular file, with its path."""
        pending = [("", self.tree)]
        while pending:
            prefix, tree = pending.pop()
            for entry in tree:
                if entry.filemode == FileMode.TREE:
                    pending.append((f"{prefix}{entry_name(entry)}/", self.subtree(entry.id)))
                elif entry.filemode in REGULAR_MODES:
                    yield prefix + entry_name(entry), Blob(self.repository, entry.id)

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        """The path of each thing in a folder, and whether it is a folder too. The top folder is ""."""
        prefix = f"{folder}/" if folder else ""
        tree = self._folder(folder) or ()
        return [(prefix + entry_name(entry), entry.filemode == FileMode.TREE) for entry in tree]

    def _entry(self, path: str) -> pygit2.Object | None:
        if path.startswith("/"):
            return None
        folder, _, name = path.rpartition("/")
        tree = self._folder(folder)
        try:
            return None if tree is None else tree[name]
        except KeyError:
            return None

    def _folder(self, path: str) -> pygit2.Tree | None:
        if path not in self._folders:
            self._folders[path] = self._find_folder(path)
        return self._folders[path]

    def _find_folder(self, path: str) -> pygit2.Tree | None:
        tree = self.tree
        try:
            for name in path.split("/"):
                entry = tree[name]
                if entry.filemode != FileMode.TREE:
                    return None
                tree = self.subtree(entry.id)
        except KeyError:
            return None
        return tree
