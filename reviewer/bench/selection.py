"""Which attempts of a results file count, and which belong to one entry."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from reviewer.bench.attempts import Attempt

Key = tuple[str, str, str, str, int]
_DIGEST = re.compile(r"(?:sha256:)?([0-9a-f]{12})[0-9a-f]{52}")


def plain_name(entry: str) -> str:
    """To Ollama, `smol` and `smol:latest` are one model."""
    return entry.removesuffix(":latest")


def key_of(attempt: Attempt) -> Key:
    return plain_name(attempt.entry), attempt.task_set, attempt.language, attempt.task, attempt.attempt


def latest(attempts: Iterable[Attempt]) -> list[Attempt]:
    """A later line for the same attempt replaces the earlier one, but not another version's verdict."""
    lines: dict[Key, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        key = key_of(attempt)
        others = [one for one in lines[key] if one.version != attempt.version and one.status != "error"]
        lines[key] = [*others, attempt]
    return [attempt for kept in lines.values() for attempt in kept]


def with_distinct_entries(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Give an entry one name, and each of its versions a name of its own."""
    named = []
    for own in grouped(attempts, lambda attempt: plain_name(attempt.entry)).values():
        name = min((attempt.entry for attempt in own), key=len)
        has_versions = len({attempt.version for attempt in own}) > 1
        for attempt in own:
            suffix = f" ({_short(attempt.version)})" if has_versions and attempt.version else ""
            named.append(replace(attempt, entry=name + suffix))
    return named


def _short(version: str) -> str:
    digest = _DIGEST.fullmatch(version)
    return digest[1] if digest else version


def never_started(attempt: Attempt) -> bool:
    """No verdict and no edit. Older results give such an attempt the size 0."""
    return attempt.status == "error" and not attempt.churn


def is_measured(attempt: Attempt) -> bool:
    return attempt.net_units is not None and attempt.churn is not None and not never_started(attempt)


def solutions(attempts: Iterable[Attempt]) -> list[Attempt]:
    """Those that are both solved and measured."""
    return [attempt for attempt in attempts if attempt.status == "pass" and is_measured(attempt)]


def grouped(attempts: Iterable[Attempt], key: Callable[[Attempt], str]) -> dict[str, list[Attempt]]:
    groups = defaultdict(list)
    for attempt in attempts:
        groups[key(attempt)].append(attempt)
    return dict(sorted(groups.items()))
