"""A review or a measurement, for a terminal."""

from collections.abc import Iterator

from reviewer.model.results import ChecklistItem, DefinitionChange, Measurement, Review
from reviewer.prose import count, signed, visible
from reviewer.report import summary
from reviewer.report.terminal import VERDICT_COLOURS, bold, table, wrapped

_FOLDED_ITEMS = 10
_NOTHING_CHANGED = "The head has no change that the base lacks. Commit first, or check --base and --head."


def render_review(review: Review) -> str:
    shown, folded = summary.split_checklist(review)
    sections = [
        opening_lines(review),
        [] if review.files else [wrapped(_NOTHING_CHANGED)],
        *(list(item_lines(number, item)) for number, item in enumerate(shown, 1)),
        list(_folded_lines(review, folded)),
        [wrapped(line) for line in (summary.size_sentence(review), summary.skip_sentence(review)) if line],
        [wrapped(line) for line in _small_print(review) if line],
    ]
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"


def opening_lines(review: Review) -> list[str]:
    return [
        bold(summary.headline(review), VERDICT_COLOURS[review.verdict]),
        wrapped(" ".join(summary.opening_sentences(review))),
    ]


def item_lines(number: int, item: ChecklistItem) -> Iterator[str]:
    yield f"{number}. {bold(item.title)}  {visible(_place(item))}".rstrip()
    yield wrapped(item.evidence, "   ")
    yield from (f"     {visible(line)}" for line in item.diff)
    yield wrapped(item.question, "   ")


def _place(item: ChecklistItem) -> str:
    if item.path is None:
        return ""
    return item.path + (f":{item.line}" if item.line else "") + (" (in the base)" if item.in_base else "")


def _folded_lines(review: Review, folded: list[ChecklistItem]) -> Iterator[str]:
    listed = [] if review.verdict == "blocked" else folded[:_FOLDED_ITEMS]
    if listed:
        yield "Also:"
    for item in listed:
        yield wrapped(f"- {item.title}, {_place(item)}. {item.evidence}", "  ")
        yield from (f"      {visible(line)}" for line in item.diff)
    if len(folded) > len(listed):
        yield f"{count(len(folded) - len(listed), 'more item')} in --format markdown or json."


def _small_print(review: Review) -> list[str | None]:
    return [
        *summary.baseline_sentences(review),
        summary.tests_provenance(review.tests),
        summary.routine_sentence(review),
        summary.authorship_sentence(review),
        *review.notes,
        summary.CAVEAT,
    ]


def render_measurement(measurement: Measurement) -> str:
    if not measurement.files:
        return f"Nothing changed between {measurement.base_commit[:7]} and {measurement.head_commit[:7]}.\n"
    rows = [["", "added", "deleted", "net", ""]]
    for file in measurement.files:
        remark = ", ".join(filter(None, [file.role, summary.file_remark(file)]))
        if file.churn is None and summary.file_size(file):
            remark += f", {summary.file_size(file)}"
        rows.append([file.path, *_figures(file.units_added, file.units_deleted), remark])
        rows += [
            [f"  {d.name}:{d.line}", *_figures(d.units_added, d.units_deleted), _status(d)]
            for d in file.definitions
            if file.role == "implementation"
        ]
    header, *body = table(rows, "<>>><")
    approximate = [
        f"{path} is so large that its counts are approximate." for path in measurement.approximate_files
    ]
    closing = [summary.size_sentence(measurement), summary.skip_sentence(measurement), *approximate]
    return "\n".join([bold(header), *body, "", *(wrapped(line) for line in closing if line)]) + "\n"


def _figures(added: int | None, deleted: int | None) -> list[str]:
    if added is None or deleted is None:
        return ["–"] * 3
    return [f"{added:,}", f"{deleted:,}", signed(added - deleted)]


def _status(definition: DefinitionChange) -> str:
    if definition.moved_to:
        return f"moved to {definition.moved_to}"
    return f"moved from {definition.moved_from}" if definition.moved_from else definition.status
