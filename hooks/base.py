"""What a pushed branch is compared with."""

from hooks.refs import PushedBranch
from reviewer.errors import ReviewerError
from reviewer.git.change import Change
from reviewer.git.repository import Repository
from reviewer.git.revisions import default_branch, resolve
from reviewer.git.trees import EMPTY_TREE
from reviewer.measurement.changes import find_change, read_change


def pushed_change(repository: Repository, remote: str, branch: PushedBranch) -> Change:
    """The branch against its merge base. With none, as in a first push, all of it is new."""
    head = resolve(repository, branch.revision, "git push")
    base = _base(repository, remote, branch, head)
    # A shallow clone may find the merge base by deepening.
    if base and (repository.shallow_commits or repository.ask("merge-base", base, head)):
        return find_change(repository, base, head)
    return read_change(repository, EMPTY_TREE, head)


def _base(repository: Repository, remote: str, branch: PushedBranch, head: str) -> str | None:
    previous = repository.find_commit(branch.previous) if branch.previous else None
    try:
        # A push may name a URL in place of a remote.
        default = default_branch(repository, remote if remote in repository.git("remote").split() else None)
    except ReviewerError:
        return previous or _last_published(repository, head)
    if previous and repository.branch_name(default) == branch.name:
        return previous
    # A local default branch that holds the pushed commit would hide the whole change.
    if default.startswith("refs/heads/") and repository.is_ancestor(head, default):
        return previous or _last_published(repository, head)
    return default


def _last_published(repository: Repository, head: str) -> str | None:
    commits = repository.git("rev-list", "--boundary", head, "--not", "--remotes").split()
    return next((commit[1:] for commit in commits if commit.startswith("-")), None) if commits else head
