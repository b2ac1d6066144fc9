"""What a check or a stage of the gate reports. `reviewer.findings` turns hits into findings."""

from msgspec import Struct

from reviewer.model.results import Severity

# As a hit's `group`: all hits of this check and title make one finding.
WHOLE_CHANGE = ""


class Hit(Struct, frozen=True, kw_only=True):
    """One thing seen in one place. Report each place apart: settings filter hits before they are grouped.

    Of a group's gravest hits, the first one reported speaks for the group.

    A finding's fingerprint is made of that hit's `key` and every member's `member_key`. Ticks in
    comments are stored under fingerprints, so a released check must go on giving the same keys.
    """

    check: str
    severity: Severity
    path: str
    line: int | None
    # The line is in the base commit, because the change removed the code.
    in_base: bool = False
    title: str
    message: str
    # Only one that is particular to this hit.
    question: str = ""
    diff: tuple[str, ...] = ()
    # What the hit is about, in a code span. A group names the subjects of its other members.
    subject: str | None = None
    # Within a group, hits with one reason are told together, and each reason has its own sentence.
    reason: str | None = None
    # Hits with the same check, title and group make one finding. None groups them by file.
    group: str | None = None
    key: tuple[str, ...] = ()
    member_key: str | None = None
    # The words of a release, where the message was its key and has been reworded since.
    released_message: str | None = None
    # It is about the change's own settings, so only the base's may drop or regrade it.
    judges_settings: bool = False
