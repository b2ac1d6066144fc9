"""Ending the check run when there is no review. Tests that failed still fail it."""

import tomllib
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from github_app.mirrors import Fetched
from reviewer.authorship.marks import find_authorship
from reviewer.errors import ReviewerError
from reviewer.git.change import Change
from reviewer.git.snapshot import Snapshot
from reviewer.github.check_run import OwnCheck
from reviewer.github.checks import CheckReader
from reviewer.github.client import GitHubRepository
from reviewer.model.pull_request import PullRequest
from reviewer.publish import ASKING_LABEL
from reviewer.report.markdown_text import inline
from reviewer.settings import Settings, read_settings


class Known(NamedTuple):
    """What could be learnt without a review. The defaults excuse nothing."""

    settings: Settings = Settings(only_ai=False)
    may_be_by_ai: bool = True


def give_up(
    check: OwnCheck, github: GitHubRepository, head: str, pull: PullRequest | None, known: Known, reason: str
) -> None:
    summary = f"The review failed. {reason} Re-run asks again."
    if _failed_tests_block(pull, known):
        tests = CheckReader(github, known.settings.test_checks).outcome(head)
        if tests.status == "failed":
            check.conclude("failure", "Tests fail", inline(f"Tests fail: {tests.reason}. {summary}"))
            return
    check.conclude("neutral", "Not reviewed", inline(summary))


def known_from(fetched: Fetched, head: str, pull: PullRequest | None) -> Known:
    """Read the settings and the commits' marks. The changed files, which may be the trouble, are left."""
    repository = fetched.repository
    known = Known()
    with suppress(ReviewerError):
        base = Snapshot(repository, fetched.base)
        known = Known(_readable_settings(base))
        change = Change(repository, fetched.base, head, base, Snapshot(repository, head), files=())
        known = Known(known.settings, find_authorship(change, None, pull, known.settings.agents).ai)
    return known


def _failed_tests_block(pull: PullRequest | None, known: Known) -> bool:
    if not known.settings.fails_on("blocked") or (pull and pull.draft):
        return False
    was_asked_for = pull is not None and ASKING_LABEL in map(str.lower, pull.labels)
    return was_asked_for or known.may_be_by_ai or known.settings.only_ai is False


def _readable_settings(base: Snapshot) -> Settings:
    """Return the settings or, if they are broken, each one that is valid by itself."""
    with suppress(ReviewerError):
        return read_settings(base)
    try:
        table = _table_of_settings(base)
    except (ValueError, LookupError, TypeError, RecursionError):
        return Known().settings
    valid = {}
    for name, value in table.items():
        with suppress(msgspec.ValidationError):
            msgspec.convert({name: value}, Settings)
            valid[name] = value
    return msgspec.convert(valid, Settings)


def _table_of_settings(base: Snapshot) -> dict[str, Any]:
    own = base.read("reviewer.toml")
    if own is not None:
        return tomllib.loads(own.decode("utf-8-sig"))
    shared = base.read("pyproject.toml") or b""
    return dict(tomllib.loads(shared.decode("utf-8-sig"))["tool"]["reviewer"])
