"""What a review was of, for a page that is read away from the repository."""

from typing import NamedTuple

from reviewer.git.history import first_commit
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
    first = first_commit(request.change)
    return first.title if first else ""
