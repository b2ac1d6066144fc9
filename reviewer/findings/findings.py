"""From hits to findings: filter by settings, then group, then fingerprint."""

from collections.abc import Iterable

from msgspec.structs import replace

from reviewer.findings.filtering import filter_hits
from reviewer.findings.grouping import finding_of, group_hits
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


def make_findings(hits: Iterable[Hit], reading: Reading) -> tuple[Finding, ...]:
    keyed = [_with_released_keys(hit, reading) for hit in hits]
    kept = filter_hits(keyed, reading)
    findings = [finding_of(group) for group in group_hits(kept)]
    findings.sort(key=lambda finding: (SEVERITIES.index(finding.severity), CHECK_NAMES.index(finding.check)))
    return tuple(findings)


def _with_released_keys(hit: Hit, reading: Reading) -> Hit:
    language = reading.language_of(hit.path)
    if language and language.keys_hits_by_message and hit.check in _KEYED_BY_MESSAGE:
        return replace(hit, group=None, key=(hit.check,), member_key=hit.released_message or hit.message)
    return hit
