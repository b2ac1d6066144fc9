"""What a review was of, for a page that is read away from the repository."""

from typing import NamedTuple

from reviewer.git.history import commits_of
from reviewer.request import Request


class Subject(NamedTuple):
    repository: str = ""
    branch: str = ""
    title: str = ""


def subject_of(request: Request, full_name: str | None) -> Subject:
    """`full_name` is the repository's on GitHub, if it has one."""
    repository = request.change.repository
    folder = repository.common_dir
    if folder.name == ".git":
        folder = folder.parent
    return Subject(full_name or folder.name.removesuffix(".git"), request.branch or "", _title(request))


def _title(request: Request) -> str:
    if request.pull_request:
        return f"#{request.pull_request.number} {request.pull_request.title}"
    commits = commits_of(request.change)
    if request.change.uncommitted:
        # The newest is ours, and holds the work.
        commits = commits[1:]
    return commits[-1].message.partition("\n")[0] if commits else ""
