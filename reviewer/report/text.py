"""A review or a measurement, for a terminal."""

from collections.abc import Iterator

from reviewer.model.results import ChecklistItem, DefinitionChange, Measurement, ReadingStop, Review
from reviewer.prose import count, signed, visible
from reviewer.report import summary
from reviewer.report.size import size_sentence
from reviewer.report.terminal import VERDICT_COLOURS, bold, table, wrapped

_FOLDED_ITEMS = 10
_NOTHING_CHANGED = "The head has no change that the base lacks. Check --base and --head."


def render_review(review: Review, details: bool = False) -> str:
    """Write the review. With `details`, add what a comment has in its fold."""
    shown, folded = summary.split_checklist(review)
    tests = [*summary.opening_sentences(review), summary.routine_sentence(review)]
    opening = [
        bold(summary.headline(review), VERDICT_COLOURS[review.verdict]),
        wrapped(" ".join(filter(None, tests))),
    ]
    closing = [wrapped(line) for line in (_size_line(review, details), *review.notes)]
    sections = [
        opening,
        *(list(_item_lines(number, item)) for number, item in enumerate(shown, 1)),
        list(_more_items(review, folded, details)),
        closing,
    ]
    if not shown and not folded:
        sections = [opening + closing]
    if details:
        sections += _details(review)
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"


def _size_line(review: Review, details: bool) -> str:
    if not review.files:
        return _NOTHING_CHANGED
    sentences = [size_sentence(review), summary.skip_sentence(review)]
    if stop := summary.first_stop(review):
        sentences.append(f"Start at {_place_of(stop, review)}.")
    if not details:
        sentences += summary.flagging_benchmarks(review)
    hints = summary.hints(review)
    if hints and not details:
        sentences.append(f"--details shows {count(len(hints), 'hint')}.")
    return " ".join(filter(None, sentences))


def _item_lines(number: int, item: ChecklistItem) -> Iterator[str]:
    parts = [f"{number}. {bold(item.title)}", visible(_place(item)), item.check and f"[{item.check}]"]
    yield "  ".join(filter(None, parts))
    yield wrapped(item.evidence, "   ")
    yield from (f"     {visible(line)}" for line in item.diff)
    if item.question:
        yield wrapped(item.question, "   ")


def _place(item: ChecklistItem) -> str:
    if item.path is None:
        return ""
    return item.path + (f":{item.line}" if item.line else "") + (" (in the base)" if item.in_base else "")


def _place_of(stop: ReadingStop, review: Review) -> str:
    place = f"{summary.name_of(stop)}{stop.path}:{stop.line}"
    return f"{place} (in the base)" if summary.is_in_base(stop, review) else place


def _more_items(review: Review, folded: list[ChecklistItem], details: bool) -> Iterator[str]:
    listed = folded
    if not details:
        listed = [] if review.verdict == "blocked" else folded[:_FOLDED_ITEMS]
    yield from _short_list("Also:", listed)
    if len(folded) > len(listed):
        yield f"--details shows {count(len(folded) - len(listed), 'more item')}."


def _short_list(title: str, items: list[ChecklistItem]) -> Iterator[str]:
    if items:
        yield title
    for item in items:
        heading = ", ".join(filter(None, [item.title, _place(item)]))
        check = f" [{item.check}]" if item.check else ""
        yield wrapped(f"- {heading}. {item.evidence}{check}", "  ")
        yield from (f"      {visible(line)}" for line in item.diff)


def _details(review: Review) -> list[list[str]]:
    stops = [wrapped(f"- {_place_of(stop, review)}: {stop.reason}", "  ") for stop in review.reading_order]
    return [
        list(_short_list("Hints:", summary.hints(review))),
        ["Reading order:", *stops] if stops else [],
        [wrapped(line) for line in summary.small_print(review)],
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
    closing = [size_sentence(measurement), summary.skip_sentence(measurement), *approximate]
    return "\n".join([bold(header), *body, "", *(wrapped(line) for line in closing if line)]) + "\n"


def _figures(added: int | None, deleted: int | None) -> list[str]:
    if added is None or deleted is None:
        return ["–"] * 3
    return [f"{added:,}", f"{deleted:,}", signed(added - deleted)]


def _status(definition: DefinitionChange) -> str:
    if definition.moved_to:
        return f"moved to {definition.moved_to}"
    return f"moved from {definition.moved_from}" if definition.moved_from else definition.status
