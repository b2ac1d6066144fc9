"""Finding a change in git, with the rules that depend on which files are source."""

from collections.abc import Callable

from reviewer.errors import ReviewerError
from reviewer.git.change import Change, ChangedFile, FileRules, change_between
from reviewer.git.repository import Repository
from reviewer.git.revisions import change_of_branch, change_of_work, find_default_branch, resolve
from reviewer.git.uncommitted import Work, is_dirty, record_work
from reviewer.languages.table import is_comparable, is_source, language_of
from reviewer.limits import MAX_FILE_BYTES
from reviewer.model.results import Uncommitted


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


def change_with_work(repository: Repository, base: str | None, work: Work, kind: Uncommitted) -> Change:
    return change_of_work(repository, base, work, kind, _RULES)


def requested_change(
    repository: Repository, base: str | None, head: str, uncommitted: bool, staged: bool
) -> Change:
    """Return the change that the arguments of `review` and `measure` name."""
    if not uncommitted and not staged:
        return find_change(repository, base, head)
    if head != "HEAD" or (uncommitted and staged):
        raise ReviewerError("--head, --uncommitted and --staged each name what to review. Give only one.")
    kind: Uncommitted = "staged" if staged else "working-copy"
    return change_with_work(repository, base, record_work(repository, kind), kind)


def has_only_uncommitted_work(repository: Repository, base: str | None) -> bool:
    """Whether the working copy is dirty, and the branch has no commit that the base lacks."""
    # Last, since it looks at every file.
    return _has_no_commit_of_its_own(repository, base) and is_dirty(repository)


def _has_no_commit_of_its_own(repository: Repository, base: str | None) -> bool:
    head = repository.find_commit("HEAD")
    if head is None:
        return True
    base = base or find_default_branch(repository)
    return base is not None and repository.is_ancestor(head, resolve(repository, base, "--base"))


def read_change(
    repository: Repository, base: str, head: str, *, only: Callable[[ChangedFile], bool] = lambda file: True
) -> Change:
    """Return the change from one commit to another."""
    return change_between(repository, base, head, _RULES, only=only)
