"""From a webhook's payload to jobs."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from github_app.job import Job
from reviewer.github.location import is_full_name
from reviewer.runners.ci_checks import OWN_CHECK

COMMAND = "/review"
# Each with the actions that matter. `status` has none.
EVENTS: dict[str, tuple[str, ...]] = {
    "pull_request": (
        *("opened", "reopened", "synchronize", "ready_for_review", "converted_to_draft"),
        *("labeled", "unlabeled", "edited"),
    ),
    "merge_group": ("checks_requested",),
    "issue_comment": ("created",),
    "check_run": ("created", "completed", "rerequested"),
    "check_suite": ("rerequested",),
    "status": ("",),
    "installation": ("deleted",),
    "installation_repositories": ("removed",),
}
Sha = Annotated[str, Meta(pattern=r"\A[0-9a-f]{40}\Z")]
Id = Annotated[int, Meta(gt=0, lt=2**62)]


class BadPayload(ValueError):
    """Not what GitHub sends."""


class _Thing(Struct):
    id: Id


class _Repository(Struct):
    id: Id
    full_name: str


class _Pull(Struct):
    number: Id


class _Issue(Struct):
    number: Id
    pull_request: dict[str, object] | None = None


class _User(Struct):
    login: Annotated[str, Meta(pattern=r"\A[\w\[\].-]{1,100}\Z")]


class _Comment(Struct):
    body: str
    user: _User


class _Checked(Struct):
    head_sha: Sha
    name: str = ""


class _Group(Struct):
    head_sha: Sha
    base_sha: Sha


class _Envelope(Struct):
    action: str = ""


class _Payload(_Envelope):
    installation: _Thing | None = None
    repository: _Repository | None = None
    repositories_removed: tuple[_Thing, ...] = ()
    pull_request: _Pull | None = None
    before: str = ""
    merge_group: _Group | None = None
    issue: _Issue | None = None
    comment: _Comment | None = None
    check_run: _Checked | None = None
    check_suite: _Checked | None = None
    sha: Sha | None = None


def jobs_for(event: str, delivery: str, body: bytes) -> list[Job]:
    """No address is taken from a payload: the App talks to the GitHub that it was given."""
    try:
        if msgspec.json.decode(body, type=_Envelope).action not in EVENTS.get(event, ()):
            return []
        payload = msgspec.json.decode(body, type=_Payload)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadPayload(str(error)) from None
    if payload.installation is None:
        return []
    job = Job(version=1, kind="remove", installation=payload.installation.id, delivery=delivery)
    if event == "installation":
        return [job]
    if event == "installation_repositories":
        return [replace(job, repository_id=gone.id) for gone in payload.repositories_removed]
    repository = payload.repository
    if repository is None or not is_full_name(repository.full_name):
        raise BadPayload("it names no repository")
    return _in_repository(
        event, payload, replace(job, repository_id=repository.id, repository=repository.full_name)
    )


def _in_repository(event: str, payload: _Payload, job: Job) -> list[Job]:
    if event == "pull_request" and payload.pull_request:
        return [replace(job, kind="pull", number=payload.pull_request.number, replaced=payload.before[:40])]
    if event == "merge_group" and (group := payload.merge_group):
        return [replace(job, kind="group", commit=group.head_sha, base=group.base_sha)]
    if event == "issue_comment" and payload.issue and payload.comment:
        if payload.issue.pull_request is None or payload.comment.body.split(maxsplit=1)[:1] != [COMMAND]:
            return []
        return [replace(job, kind="ask", number=payload.issue.number, login=payload.comment.user.login)]
    if event == "status" and payload.sha:
        return [replace(job, kind="commit", commit=payload.sha)]
    if event.startswith("check_") and (checked := payload.check_run or payload.check_suite):
        if payload.action == "rerequested":
            return [replace(job, kind="commit", commit=checked.head_sha, urge="again")]
        return [] if checked.name == OWN_CHECK else [replace(job, kind="commit", commit=checked.head_sha)]
    raise BadPayload(f"it lacks what a {event} event holds")
