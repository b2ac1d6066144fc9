"""From hits to findings: filter by settings, then group, then fingerprint."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from reviewer.findings.filtering import filter_hits
from reviewer.findings.grouping import finding_of, group_hits, member_id
from reviewer.model.check_names import CHECK_NAMES
from reviewer.model.hit import Hit
from reviewer.model.results import SEVERITIES, Finding
from reviewer.reading.reading import Reading

# In some languages these were released with their message as their key. Reword one with `released_message`.
_KEYED_BY_MESSAGE = (
    "test-skipped",
    "test-removed",
    "test-weakened",
    "error-swallowed",
    "placeholder",
    "duplicate-code",
)


def make_findings(hits: Iterable[Hit], reading: Reading, known: Collection[str] = ()) -> tuple[Finding, ...]:
    """`known` are members that the reader has heard of. One that is new speaks for its group."""
    keyed = [_with_released_keys(hit, reading) for hit in hits]
    kept = list(filter_hits(keyed, reading))
    kept.sort(key=lambda hit: member_id(hit) in known)
    findings = [finding_of(group) for group in group_hits(kept)]
    findings.sort(key=lambda finding: (SEVERITIES.index(finding.severity), CHECK_NAMES.index(finding.check)))
    return tuple(findings)


def _with_released_keys(hit: Hit, reading: Reading) -> Hit:
    language = reading.language_of(hit.path)
    if language and language.keys_hits_by_message and hit.check in _KEYED_BY_MESSAGE:
        message = _with_released_escapes(hit.released_message or hit.message)
        return replace(hit, group=None, key=(hit.check,), member_key=message)
    return hit


def _with_released_escapes(message: str) -> str:
    """The stored keys spell out joiners and no-break spaces too."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in message)
