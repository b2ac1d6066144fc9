"""What a review needs to know of a pull request, whichever door brought it."""

from msgspec import Struct


class PullRequest(Struct, frozen=True, kw_only=True):
    number: int
    title: str = ""
    body: str = ""
    author: str = ""
    labels: tuple[str, ...] = ()
    draft: bool = False
    closed: bool = False
    head_branch: str = ""
    head_commit: str = ""
    base_branch: str = ""
    base_commit: str = ""
    created_at: str = ""
    url: str = ""
