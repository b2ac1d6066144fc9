"""Grouping hits, so that one cause gives one finding."""

from collections.abc import Iterable, Sequence

from reviewer.matching import grouped
from reviewer.model.hit import Hit
from reviewer.model.outline import fingerprint
from reviewer.model.results import SEVERITIES, Finding
from reviewer.prose import count, listing

# One kind of hit in more files than this is one finding for the whole change.
_MAX_FILES_APART = 3
_MAX_OTHER_REASONS = 1


def group_hits(hits: Iterable[Hit]) -> list[list[Hit]]:
    groups = []
    for alike in grouped(hits, lambda hit: (hit.check, hit.title, hit.group)):
        by_file = grouped(alike, lambda hit: hit.path)
        if alike[0].group is None and len(by_file) <= _MAX_FILES_APART:
            groups += by_file
        else:
            groups.append(alike)
    return groups


def finding_of(group: Sequence[Hit]) -> Finding:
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
        diff=first.diff,
        fingerprint=fingerprint(*first.key, *member_keys),
        members=tuple(dict.fromkeys(map(member_id, group))),
    )


def member_id(hit: Hit) -> str:
    """Name a hit in a way that no other hit of its group affects."""
    name = hit.subject or hit.member_key
    return fingerprint(hit.check, hit.path, *([name] if name else hit.key))


def _sentences_on_the_rest(first: Hit, group: Sequence[Hit]) -> list[str]:
    alike, *others = grouped([first, *group], lambda hit: hit.reason)
    others.sort(key=len, reverse=True)
    sentences = _likewise(alike)
    for other in others[:_MAX_OTHER_REASONS]:
        sentences += [other[0].message, *_likewise(other)]
    untold = [hit.subject for other in others[_MAX_OTHER_REASONS:] for hit in other if hit.subject]
    if untold:
        sentences.append(f"For other reasons, also {listing(untold, 2)}.")
    file_count = len({hit.path for hit in group})
    if file_count > 1:
        sentences.append(f"This happens in {count(file_count, 'file')}.")
    elif len(group) > 1 and not sentences:
        sentences.append(f"This file has {len(group) - 1:,} more.")
    return sentences


def _likewise(hits: Sequence[Hit]) -> list[str]:
    subjects = [hit.subject for hit in hits if hit.subject and hit.subject != hits[0].subject]
    return [f"Likewise {listing(list(dict.fromkeys(subjects)))}."] if subjects else []
