"""What was learned of one pushed branch, and the few lines that say it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from reviewer.git.trees import EMPTY_TREE
from reviewer.model.check_names import SETTINGS_LOOSENED
from reviewer.model.results import Review, Verdict
from reviewer.pipeline import Tested
from reviewer.prose import count, shorten
from reviewer.report import summary
from reviewer.report.size import size_sentence
from reviewer.report.terminal import VERDICT_COLOURS, bold, wrapped
from reviewer.reuse import REUSED_RUN, EarlierReviews

_SHOWN_ITEMS = 3
_EVIDENCE_LENGTH = 200


@dataclass
class BranchResult:
    name: str
    # Where to keep its review.
    earlier: EarlierReviews | None = None
    tested: Tested | None = None
    review: Review | None = None
    remarks: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict | None:
        if self.review:
            return self.review.verdict
        if self.tested and self.tested.gate.outcome.status == "failed":
            return "blocked"
        return None

    def lines(self) -> Iterator[str]:
        if self.review:
            headline = summary.headline(self.review)
            facts = summary.opening_sentences(self.review)
        elif self.tested:
            reading, gate, _ = self.tested
            headline = "Not checked"
            tests = summary.tests_sentence(gate.outcome, reading.change.head_commit, None)
            facts = [tests, *gate.outcome.notes, *summary.incomplete_sentences(gate.incomplete)]
        else:
            yield wrapped(f"reviewer: {self.name}: {' '.join(self.remarks)}")
            return
        yield bold(f"reviewer: {self.name}: {headline}", self.verdict and VERDICT_COLOURS[self.verdict])
        if self.tested and self.tested.gate.reused:
            facts.append(REUSED_RUN)
        if self.review and self.verdict != "blocked":
            facts.append(size_sentence(self.review))
        yield wrapped(" ".join([*facts, *self.remarks]), "  ")
        if self.review:
            yield from (wrapped(line, "  ") for line in _items(self.review))


def _items(review: Review) -> Iterator[str]:
    leading = summary.split_checklist(review)[0][:_SHOWN_ITEMS]
    items = summary.things_to_check(review)
    shown = [item for item in items if item in leading or item.title == SETTINGS_LOOSENED]
    for item in shown:
        place = f" ({item.path}{f':{item.line}' if item.line else ''})" if item.path else ""
        check = f" [{item.check}]" if item.check else ""
        yield f"- {item.title}{place}: {shorten(item.evidence, _EVIDENCE_LENGTH)}{check}"
        yield from (f"    {line}" for line in item.diff)
    more = len(items) - len(shown)
    if more and review.verdict != "blocked" and review.base_commit != EMPTY_TREE:
        command = f"reviewer review --base {review.base_commit[:10]} --head {review.head_commit[:10]}"
        yield f"{count(more, 'more item')}: {command}"
