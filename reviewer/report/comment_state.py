"""What a comment remembers between runs: its commit, ticks and jobs. docs/reports.md gives the format.

Anyone with write access can edit a comment, so reading accepts exact shapes and ignores the rest.
Text from the change cannot forge a shape: it never starts the body and never ends an item's line.
"""

import hashlib
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from reviewer.checklist.jobs import JobResult
from reviewer.model.results import ChecklistItem

_ANY_VERSION = re.compile(r"<!-- premerge-reviewer v[0-9]+ ")
_HEADER = re.compile(
    r"<!-- premerge-reviewer v1 head=([0-9a-f]{40}|[0-9a-f]{64})(?: jobs=([A-Za-z0-9+/=]+))? -->"
)
_TICKED = re.compile(r"^- \[[xX]\] .* <!-- item=([0-9a-f]{24}) -->[ \r]*$", re.MULTILINE)


class CommentState(Struct, frozen=True, kw_only=True):
    """`head_commit` is null when the header is damaged, or of a version that we cannot read."""

    head_commit: str | None = None
    ticks: frozenset[str] = frozenset()
    jobs: tuple[JobResult, ...] = ()


def header(head_commit: str, jobs: Sequence[JobResult] = ()) -> str:
    stored = f" jobs={b64encode(msgspec.json.encode(jobs)).decode()}" if jobs else ""
    return f"<!-- premerge-reviewer v1 head={head_commit}{stored} -->"


def tick_key(item: ChecklistItem) -> str:
    """Names an item together with the code under it, so a tick lapses when either changes."""
    return hashlib.sha256(json.dumps([item.id, item.fingerprint]).encode()).hexdigest()[:24]


def checkbox(item: ChecklistItem, text: str, ticks: frozenset[str]) -> str:
    key = tick_key(item)
    # cmark-gfm shows a box as ticked when "[x]" stands anywhere on its line, even in a code span.
    text = re.sub(r"\[(?=[xX]\])", "[\N{WORD JOINER}", text)
    return f"- [{'x' if key in ticks else ' '}] {text} <!-- item={key} -->"


def has_marker(body: str) -> bool:
    return _ANY_VERSION.match(body) is not None


def read_state(body: str) -> CommentState:
    match = _HEADER.match(body)
    if match is None:
        return CommentState()
    return CommentState(
        head_commit=match[1], ticks=frozenset(_TICKED.findall(body)), jobs=_read_jobs(match[2] or "")
    )


def _read_jobs(stored: str) -> tuple[JobResult, ...]:
    try:
        return msgspec.json.decode(b64decode(stored), type=tuple[JobResult, ...])
    except (ValueError, msgspec.DecodeError, RecursionError):
        return ()
