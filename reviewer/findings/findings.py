"""From hits to findings: filter by settings, then group, then fingerprint."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from reviewer.findings.filtering import filter_hits
from reviewer.matching import grouped
from reviewer.model.check_names import CHECK_NAMES
from reviewer.model.hit import Hit
from reviewer.model.outline import fingerprint
from reviewer.model.results import SEVERITIES, Finding
from reviewer.prose import count, listing
from reviewer.reading.reading import Reading

# One kind of hit in more files than this is one finding for the whole change.
_MAX_FILES_APART = 3


def make_findings(hits: Iterable[Hit], reading: Reading) -> tuple[Finding, ...]:
    # Until every check reports hits.
    hits = [_as_hit(hit) if isinstance(hit, Finding) else _with_released_keys(hit, reading) for hit in hits]
    kept = filter_hits(hits, reading)
    findings = [_finding(group) for group in group_hits(kept)]
    findings.sort(key=lambda finding: (SEVERITIES.index(finding.severity), CHECK_NAMES.index(finding.check)))
    return tuple(findings)


def _as_hit(finding: Finding) -> Hit:
    from msgspec.structs import asdict

    fields = asdict(finding)
    key = fields.pop("fingerprint")
    return Hit(**fields, group=f"{finding.path} {key}", key=("<finding>", key))


def _with_released_keys(hit: Hit, reading: Reading) -> Hit:
    language = reading.language_of(hit.path)
    if language and language.keys_hits_by_message and hit.check in _KEYED_BY_MESSAGE:
        return replace(hit, key=(hit.check,), member_key=hit.message)
    return hit


_KEYED_BY_MESSAGE = (
    "test-skipped",
    "test-removed",
    "test-weakened",
    "error-swallowed",
    "placeholder",
    "duplicate-code",
)


def group_hits(hits: Iterable[Hit]) -> list[list[Hit]]:
    groups = []
    for alike in grouped(hits, lambda hit: (hit.check, hit.title, hit.group)):
        by_file = grouped(alike, lambda hit: hit.path)
        if alike[0].group is None and len(by_file) <= _MAX_FILES_APART:
            groups += by_file
        else:
            groups.append(alike)
    return groups


def _finding(group: Sequence[Hit]) -> Finding:
    first = min(group, key=lambda hit: SEVERITIES.index(hit.severity))
    member_keys = sorted(hit.member_key for hit in group if hit.member_key is not None)
    return Finding(
        check=first.check,
        severity=first.severity,
        path=first.path,
        line=first.line,
        in_base=first.in_base,
        title=first.title,
        message=" ".join([first.message, *_sentences_on_the_rest(first, group)]),
        question=first.question,
        fingerprint=first.key[1]
        if first.key[:1] == ("<finding>",)
        else fingerprint(*first.key, *member_keys),
    )


def _sentences_on_the_rest(first: Hit, group: Sequence[Hit]) -> list[str]:
    subjects = [hit.subject for hit in group if hit.subject and hit.subject != first.subject]
    file_count = len({hit.path for hit in group})
    sentences = []
    if subjects:
        sentences.append(f"Likewise {listing(list(dict.fromkeys(subjects)))}.")
    if file_count > 1:
        sentences.append(f"This happens in {count(file_count, 'file')}.")
    elif len(group) > 1 and not subjects:
        sentences.append(f"This file has {len(group) - 1:,} more.")
    return sentences
