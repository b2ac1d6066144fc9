"""The review as the body of a pull request comment."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from reviewer.checklist.jobs import JobResult
from reviewer.model.results import ChecklistItem, FileChange, ReadingStop, Review
from reviewer.prose import code, count, listing, visible
from reviewer.report import comment_state, summary
from reviewer.report.links import link_to_lines
from reviewer.report.markdown_text import inline
from reviewer.report.size import size_sentence

# GitHub takes 65,536. The rest is room for the carriage returns that its editor adds on a tick.
MAX_BYTES = 60_000
_SECTION_OVERHEAD = 200
_MORE_ITEMS = "More to check"
_HINTS = "Hints"


class _Section(Struct, frozen=True):
    """A list in the fold. When it has to be cut, ticked lines go last."""

    title: str
    noun: str
    lines: Sequence[str]


def render(
    review: Review,
    repository_url: str | None = None,
    *,
    ticks: frozenset[str] = frozenset(),
    jobs: Sequence[JobResult] = (),
) -> str:
    """The comment's exact body. It stores `jobs`, and the `ticks` of the comment that it replaces."""
    writer = _Writer(review, repository_url, ticks)
    shown, folded = summary.split_checklist(review)
    above = [
        f"{comment_state.header(review.head_commit, jobs)}\n### {summary.headline(review)}",
        writer.text(*summary.opening_sentences(review)),
        "\n".join(map(writer.item, shown)),
        writer.size(),
    ]
    has_more = review.files or review.notes or folded
    fold = _fold(writer.sections(folded), MAX_BYTES - _size(above)) if has_more else None
    return "\n\n".join(filter(None, [*above, fold])) + "\n"


class _Writer:
    """Writes the lines of one review."""

    def __init__(self, review: Review, repository_url: str | None, ticks: frozenset[str]) -> None:
        self._review = review
        self._repository_url = repository_url
        self._ticks = ticks
        self._python = review.tests.python and _last_components(review.tests.python)
        self._old_paths = {file.path: file.old_path for file in review.files if file.old_path}

    def text(self, *sentences: str | None) -> str:
        text = " ".join(filter(None, sentences))
        if self._review.tests.python and self._python:
            text = text.replace(self._review.tests.python, self._python)
        return inline(text)

    def size(self) -> str:
        line = self.text(size_sentence(self._review), summary.skip_sentence(self._review))
        stop = summary.first_stop(self._review)
        return f"{line} Start at {self._place_of(stop)}." if stop else line

    def item(self, item: ChecklistItem) -> str:
        title = f"**{self.text(item.title)}**"
        if item.path:
            title += f" ({self._place(item.path, item.line, item.end_line, in_base=item.in_base)})"
        parts = [
            f"{title}:",
            self.text(item.evidence),
            self.text(item.question),
            item.check and f"<sub>{self.text(item.check)}</sub>",
        ]
        line = comment_state.checkbox(item, " ".join(filter(None, parts)), self._ticks)
        return "\n".join([line, *_diff_block(item.diff)])

    def sections(self, folded: Sequence[ChecklistItem]) -> list[_Section]:
        review = self._review
        notes = [summary.routine_sentence(review), *review.notes, *summary.small_print(review)]
        sections = [
            _Section(_MORE_ITEMS, "more item", [self.item(item) for item in folded]),
            _Section(_HINTS, "more hint", [self.item(item) for item in summary.hints(review)]),
            _Section("Reading order", "more place", [self._stop(stop) for stop in review.reading_order]),
            _Section("All files", "more file", [self._file(file) for file in review.files]),
            _Section("Notes", "more note", [f"- {self.text(note)}" for note in notes if note]),
        ]
        return [section for section in sections if section.lines]

    def _stop(self, stop: ReadingStop) -> str:
        text = f"{self._place_of(stop)}: {self.text(stop.reason)}"
        item = summary.box_of(stop, self._review)
        return comment_state.checkbox(item, text, self._ticks) if item else f"- {text}"

    def _place_of(self, stop: ReadingStop) -> str:
        line = stop.line if stop.definition else None
        place = self._place(stop.path, line, in_base=summary.is_in_base(stop, self._review))
        return summary.name_of(stop) + place

    def _file(self, file: FileChange) -> str:
        facts = ", ".join(filter(None, [file.role, summary.file_size(file), summary.file_remark(file)]))
        return f"- {code(file.path)}: {self.text(facts)}"

    def _place(self, path: str, line: int | None, end_line: int | None = None, *, in_base: bool) -> str:
        if in_base:
            path = self._old_paths.get(path, path)
        label = code(f"{path}:{line}" if line else path)
        url = link_to_lines(
            self._repository_url,
            self._review.base_commit if in_base else self._review.head_commit,
            path,
            line,
            end_line,
        )
        return (f"[{label}]({url})" if url else label) + (" before the change" if in_base else "")


def _diff_block(diff: Sequence[str]) -> list[str]:
    """Each line starts with its sign, so none can close the fence, and none passes for an item."""
    if not diff:
        return []
    return [f"  {line}" for line in ("```diff", *map(visible, diff), "```")]


def _last_components(path: str) -> str:
    """Enough to tell environments apart, without the name of someone's home folder."""
    components = re.findall(r"[^/\\]+", path)
    return path if len(components) <= 3 else "/".join(["…", *components[-3:]])


def _size(lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 2 for line in lines)


def _fold(sections: Sequence[_Section], room: int) -> str:
    if not sections:
        return ""
    names = [_name_in_summary(section) for section in sections]
    opening = f"<details><summary>{listing(names, 5).capitalize()}</summary>"
    room -= _SECTION_OVERHEAD * (len(sections) + 1)
    # Smallest first, so that what a short list leaves of its share goes to the longer ones.
    written = {}
    for done, section in enumerate(sorted(sections, key=lambda section: _size(section.lines))):
        lines = _fit(section, room // (len(sections) - done))
        room -= _size(lines)
        written[section.title] = _write_section(section, lines)
    return "\n\n".join([opening, *(written[section.title] for section in sections), "</details>"])


def _name_in_summary(section: _Section) -> str:
    if section.title == _MORE_ITEMS:
        return count(len(section.lines), section.noun)
    if section.title == _HINTS:
        return count(len(section.lines), "hint")
    return section.title.lower()


def _fit(section: _Section, room: int) -> list[str]:
    kept = []
    for index, line in sorted(enumerate(section.lines), key=lambda pair: not pair[1].startswith("- [x]")):
        room -= _size([line])
        if room < 0:
            break
        kept.append(index)
    return [section.lines[index] for index in sorted(kept)]


def _write_section(section: _Section, lines: Sequence[str]) -> str:
    blocks = [f"**{section.title}**", "\n".join(lines)]
    if cut := len(section.lines) - len(lines):
        blocks.append(f"Cut to fit GitHub's limit: {count(cut, section.noun)}. `--format json` has them all.")
    return "\n\n".join(filter(None, blocks))
