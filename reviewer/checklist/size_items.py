"""Checklist items for unusual sizes."""

from collections.abc import Iterator, Sequence
from math import floor

from reviewer.checklist.reading_order import Ranked
from reviewer.languages.table import family_of
from reviewer.model.outline import MODULE, fingerprint
from reviewer.model.results import ChecklistItem, DefinitionChange, Outlier, OutlierKind, Severity
from reviewer.prose import code, count

_FILE_ITEMS = 2
# A title, and what the change does more of.
_WORDS: dict[OutlierKind, tuple[str, str]] = {
    "growth": ("Large addition", "adds"),
    "rewrite": ("Large rewrite", "replaces"),
    "deletion": ("Large deletion", "removes"),
}


def outlier_items(outliers: Sequence[Outlier], ranked: Sequence[Ranked]) -> Iterator[ChecklistItem]:
    """Yield an item for each unusual size. All but the first of the whole change are hints."""
    # History and a benchmark may both flag one size. The first speaks for both.
    alike: dict[tuple[str, str, str | None], list[Outlier]] = {}
    for outlier in outliers:
        alike.setdefault((outlier.kind, outlier.language, outlier.path), []).append(outlier)
    outliers = [group[0] for group in alike.values()]
    whole = [outlier for outlier in outliers if outlier.path is None]
    # One cause gives one item: a change that is large as a whole has large files too.
    explained = {outlier.kind for outlier in whole}
    of_files = {
        outlier.path: outlier
        for outlier in sorted(outliers, key=lambda outlier: outlier.value)
        if outlier.path and outlier.kind not in explained
    }
    largest_files = sorted(of_files.values(), key=lambda outlier: -outlier.value)[:_FILE_ITEMS]
    has_item = False
    for outlier in [*whole, *largest_files]:
        within = [
            entry
            for entry in ranked
            if outlier.path in (None, entry.file.path) and family_of(entry.file.language) == outlier.language
        ]
        if within:
            severity: Severity = "low" if has_item or outlier.path else "high"
            has_item = True
            yield _item(alike[outlier.kind, outlier.language, outlier.path], within, severity)


def _item(alike: Sequence[Outlier], within: Sequence[Ranked], severity: Severity) -> ChecklistItem:
    outlier = alike[0]
    title, verb = _WORDS[outlier.kind]
    file, largest, _, line = max(within, key=lambda entry: _share(entry.definition, outlier.kind))
    subject = "This file" if outlier.path else "The change"
    ranks = " and ".join(map(_rank, alike))
    return ChecklistItem(
        id=f"{outlier.kind}:{fingerprint(outlier.source, outlier.language, outlier.path or '')}",
        title=f"{title} in one file" if outlier.path else title,
        path=file.path,
        line=line,
        in_base=largest.status == "deleted",
        severity=severity,
        evidence=(
            f"{subject} {verb} more code than {ranks} ({count(outlier.value, 'unit')}). "
            + _where(largest, within, outlier.kind)
        ),
        question="",
        fingerprint=fingerprint(*sorted(entry.definition.fingerprint for entry in within)),
    )


def _rank(outlier: Outlier) -> str:
    share = "any" if outlier.percentile == 100 else f"{floor(outlier.percentile)}%"
    if outlier.source == "history":
        return f"{share} of the last {count(outlier.samples, 'changed file' if outlier.path else 'change')}"
    noun = "benchmark file" if outlier.path else "benchmark solution"
    return f"{share} of the {count(outlier.samples, noun)}"


def _where(largest: DefinitionChange, within: Sequence[Ranked], kind: OutlierKind) -> str:
    shares = [share for entry in within if (share := _share(entry.definition, kind)[0]) > 0]
    name = "top-level code" if largest.name == MODULE else code(largest.name)
    if len(shares) < 2 or 2 * max(shares) > sum(shares):
        return f"Most of it is in {name}."
    return f"It is spread over {count(len(shares), 'definition')}, led by {name}."


def _share(definition: DefinitionChange, kind: OutlierKind) -> tuple[int, int]:
    added, deleted = definition.units_added, definition.units_deleted
    part = {"growth": added - deleted, "rewrite": min(added, deleted), "deletion": deleted - added}[kind]
    return part, added + deleted
