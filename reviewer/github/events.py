"""What one of GitHub's events asks to have reviewed."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from reviewer.errors import ReviewerError
from reviewer.github.client import GitHubRepository, describe
from reviewer.model.pull_request import PullRequest
from reviewer.prose import code

Payload = Mapping[str, Any]


class Subject(Struct, frozen=True, kw_only=True):
    """A commit, and the branch that it is meant for.

    `base_commit` is where the change starts when the branch's tip cannot say: with `exact_base` always,
    and otherwise once the branch has taken the change in.
    """

    head_commit: str
    head_branch: str | None = None
    base_branch: str
    base_commit: str | None = None
    exact_base: bool = False
    pull_request: PullRequest | None = None


class NothingToReview(Exception):
    """The event holds no change. The message says why."""


def subject_of(event: str, payload: Payload, github: GitHubRepository) -> Subject:
    try:
        match event:
            case "pull_request" | "pull_request_target":
                return _of_pull_request(_pull_request_in(payload["pull_request"]))
            case "workflow_run":
                return _of_pull_request(_pull_request_behind(payload["workflow_run"], github))
            case "merge_group":
                return _of_merge_group(payload["merge_group"])
            case "push":
                return _of_push(payload)
    except KeyError as error:
        raise ReviewerError(f"The {code(event)} event lacks {error}. Pass it as GitHub sent it.") from None
    raise NothingToReview(
        f"{code(event)} names no change; use `pull_request`, `merge_group`, `push` or `workflow_run`"
    )


def _of_pull_request(pull: PullRequest) -> Subject:
    return Subject(
        head_commit=pull.head_commit,
        head_branch=pull.head_branch,
        base_branch=pull.base_branch,
        base_commit=pull.base_commit,
        pull_request=pull,
    )


def _pull_request_in(pull: Payload) -> PullRequest:
    return PullRequest(
        number=pull["number"],
        title=pull["title"],
        body=pull["body"] or "",
        author=pull["user"]["login"] if pull["user"] else "",
        labels=tuple(label["name"] for label in pull["labels"]),
        draft=bool(pull.get("draft")),
        head_branch=pull["head"]["ref"],
        head_commit=pull["head"]["sha"],
        base_branch=pull["base"]["ref"],
        base_commit=pull["base"]["sha"],
        created_at=pull["created_at"],
        url=pull["html_url"],
    )


def _pull_request_behind(run: Payload, github: GitHubRepository) -> PullRequest:
    """The event lists no pull requests for a fork, and a number from the fork's run could be forged."""
    if run["event"] != "pull_request" or not run["head_repository"]:
        raise NothingToReview("the workflow that finished did not run for a pull request")
    source = run["head_repository"]["full_name"]
    head = f"{source.partition('/')[0]}:{run['head_branch']}"
    for pull in github.retrying(lambda: list(github.remote.get_pulls(state="open", head=head))):
        if pull.head.sha == run["head_sha"] and pull.head.repo and pull.head.repo.full_name == source:
            return describe(pull)
    raise NothingToReview("the commit that was tested is no longer the head of an open pull request")


def _of_merge_group(group: Payload) -> Subject:
    return Subject(
        head_commit=group["head_sha"],
        base_branch=group["base_ref"].removeprefix("refs/heads/"),
        base_commit=group["base_sha"],
        exact_base=True,
    )


def _of_push(push: Payload) -> Subject:
    if push.get("deleted") or not push["ref"].startswith("refs/heads/"):
        raise NothingToReview("the push deletes a branch, or is of a tag")
    branch, default = push["ref"].removeprefix("refs/heads/"), push["repository"]["default_branch"]
    before = push["before"] if push["before"].strip("0") else None
    if branch == default and before is None:
        raise NothingToReview("this is the first push of the default branch")
    return Subject(
        head_commit=push["after"],
        head_branch=branch,
        base_branch=default,
        base_commit=before,
        exact_base=branch == default,
    )
