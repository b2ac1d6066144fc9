"""Finding a change in git, with the rules that depend on which files are source."""

from collections.abc import Callable

from reviewer.git.change import Change, ChangedFile, FileRules, change_between
from reviewer.git.repository import Repository
from reviewer.git.revisions import change_of_branch
from reviewer.languages.table import is_comparable, is_source, language_of
from reviewer.limits import MAX_FILE_BYTES


def source_bytes(file: ChangedFile) -> int:
    """Return the size of a file's larger version, or 0 if it is not one that we parse."""
    if language_of(file.path) is None:
        return 0
    size = max(blob.size if blob else 0 for blob in (file.old, file.new))
    return size if size <= MAX_FILE_BYTES else 0


_RULES = FileRules(source_bytes=source_bytes, can_be_rename=is_comparable, is_source=is_source)


def find_change(repository: Repository, base: str | None, head: str) -> Change:
    """Return what `head` changes since it left `base`, which defaults to the default branch."""
    return change_of_branch(repository, base, head, _RULES)


def read_change(
    repository: Repository, base: str, head: str, *, only: Callable[[ChangedFile], bool] = lambda file: True
) -> Change:
    """Return the change from one commit to another."""
    return change_between(repository, base, head, _RULES, only=only)
