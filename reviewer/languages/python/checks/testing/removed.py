"""A test, or some of its cases, gone while what it tested remains."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from reviewer.languages.python.checks.testing.claims import claims_in
from reviewer.languages.python.checks.testing.product import Product, product_of
from reviewer.languages.python.checks.testing.skips import never_runs
from reviewer.languages.python.checks.testing.suite import (
    Sighting,
    calls_in,
    case_lists,
    case_text,
    gathered,
    is_test,
    last_name,
    names_in,
    suite_edits,
)
from reviewer.languages.python.edits import Edit, Function, PythonFile
from reviewer.model.results import Finding, Severity
from reviewer.prose import code, count, listing
from reviewer.reading.reading import Reading
from reviewer.reading.version import text_of

# The share of a test's assertions that must turn up elsewhere, for it to count as merged.
_MERGED_SHARE = 0.6


def check(reading: Reading) -> Iterable[Finding]:
    edits, product = suite_edits(reading), product_of(reading)
    sightings = [*_tests(reading, edits, product), *_uncollected(edits), *_cases(edits, product)]
    return gathered("test-removed", sightings, lambda _: "What covers this now?")


def _tests(reading: Reading, edits: Sequence[Edit], product: Product) -> Iterator[Sighting]:
    gone = [(e, e.old) for e in edits if not e.new and isinstance(e.old, Function) and is_test(e.old)]
    obsolete = {test: edit.file.path for edit, test in gone if _lost_subject(edit, test, product)}
    gone = [(e, test) for e, test in gone if not never_runs(test) and test not in obsolete]
    if not gone:
        return
    gained = {
        text
        for edit in edits
        if edit.new
        for text in {c.text for c in claims_in(edit.new)} - {c.text for c in claims_in(edit.old)}
    }
    arrivals = [edit for edit in edits if is_test(edit.new) and (not edit.old or _gained_cases(edit))]
    gone = [(e, test) for e, test in gone if not _merged(test, gained) and not _succeeded(e, test, arrivals)]
    departures = Counter(edit.file.path for edit, _ in gone)
    neighbours = Counter(edit.file.path for edit in arrivals)
    # A short name, such as `test_empty`, is shared by tests that have nothing else in common.
    telling = {
        test.name
        for edit, test in gone
        if test.name.count("_") > 2 and neighbours[edit.file.path] < departures[edit.file.path]
    }
    texts = [text_of(reading.change.head.blob(path)) for path in reading.head_files_holding(telling, "*.py")]
    for edit, test in gone:
        if f"def {test.name}(" in edit.file.new.text and re.search(
            rf"#\s*(async )?def {test.name}\(", edit.file.new.text
        ):
            yield Sighting(edit, test.lineno, "high", "Test removed", "is commented out", in_base=True)
            continue
        if test.name in telling and any(f"def {test.name}(" in text for text in texts):
            continue
        beside = neighbours[edit.file.path]
        if beside >= departures[edit.file.path]:
            continue
        doubtful = beside or len(arrivals) >= len(gone) or product.trimmed(test) or not claims_in(test)
        doubtful = doubtful or _is_quoted(test, gained) or product.lost_operator
        # When its neighbours went with their feature, it most likely did too.
        severity: Severity = "low" if doubtful or edit.file.path in obsolete.values() else "medium"
        severity = "high" if len(gone) > 1 and not _has_tests(reading) else severity
        evidence = "is gone, and nothing that it names went with it"
        yield Sighting(edit, test.lineno, severity, "Test removed", evidence, in_base=True)


@lru_cache(maxsize=1)
def _has_tests(reading: Reading) -> bool:
    return bool(reading.head_files_holding(["def test"], "*.py", whole_words=False))


def _lost_subject(edit: Edit, test: Function, product: Product) -> bool:
    if product.lost(test):
        return True
    # The subject may be named only by an import, a fixture or a helper of the test's.
    used = names_in(test) | {parameter.arg for parameter in test.args.args}
    used |= {"setUp", "setup_method", *map(last_name, calls_in(test))}
    for node in _helpers_and_imports(edit.file):
        if isinstance(node, Function) and node.name in used and product.lost(node):
            return True
        if isinstance(node, ast.ImportFrom) and any(a.asname in used and product.lost(a) for a in node.names):
            return True
    return False


@lru_cache(maxsize=8)
def _helpers_and_imports(file: PythonFile) -> list[ast.AST]:
    return [node for node in ast.walk(file.old.pruned) if isinstance(node, (Function, ast.ImportFrom))]


def _merged(test: Function, gained: set[str]) -> bool:
    texts = {claim.text for claim in claims_in(test)}
    return bool(texts) and len(texts & gained) >= _MERGED_SHARE * len(texts)


def _is_quoted(test: Function, gained: set[str]) -> bool:
    """Whether new assertions expect all the texts that this one did, in whatever form."""
    values = (getattr(node, "value", None) for claim in claims_in(test) for node in ast.walk(claim.test))
    texts = [repr(value) for value in values if isinstance(value, str)]
    return bool(texts) and all(any(text in claim for claim in gained) for text in texts)


def _succeeded(edit: Edit, test: Function, arrivals: Sequence[Edit]) -> bool:
    """Whether a new test has its name, or a parametrized one makes its calls."""
    called = {*map(last_name, calls_in(test))}
    for other in arrivals:
        if not isinstance(other.new, Function):
            continue
        if other.new.name == test.name:
            return True
        parametrized = other.file is edit.file and list(case_lists(other.new))
        if parametrized and len(called & {*map(last_name, calls_in(other.new))}) >= _MERGED_SHARE * len(
            called
        ):
            return True
    return False


def _gained_cases(edit: Edit) -> bool:
    before, after = (
        sum(len(cases or " ") for cases in case_lists(s)) if s else 0 for s in (edit.old, edit.new)
    )
    return after > before


def _uncollected(edits: Sequence[Edit]) -> Iterator[Sighting]:
    for edit in edits:
        old, new = edit.old, edit.new
        if isinstance(old, Function) and isinstance(new, Function) and is_test(old) and not never_runs(old):
            hidden = not new.name.startswith("test") and new.name.endswith(old.name.removeprefix("test"))
            if (
                hidden
                and not new.decorator_list[len(old.decorator_list) :]
                and edit.file.new.text.count(new.name) == 1
            ):
                evidence = f"was {code(old.name)}; under this name no runner collects it"
                yield Sighting(edit, new.lineno, "high", "Test removed", evidence)


def _cases(edits: Sequence[Edit], product: Product) -> Iterator[Sighting]:
    for edit in edits:
        if not (edit.old and edit.new):
            continue
        before, after = list(case_lists(edit.old)), list(case_lists(edit.new))
        if len(before) != len(after) or None in before or None in after:
            continue
        old, new = ([case for cases in side for case in cases or ()] for side in (before, after))
        if len(new) >= len(old):
            continue
        kept = {case_text(case) for case in new}
        for other in edits:
            if other.new and not other.old:
                kept |= {case_text(node) for node in ast.walk(other.new) if isinstance(node, ast.expr)}
        lost = [case for case in old if case_text(case) not in kept]
        if lost and not any(map(product.lost, lost)):
            rewritten = len(lost) > len(old) - len(new)
            severity: Severity = "low" if rewritten or product.trimmed(edit.old) else "medium"
            shown = listing([code(case_text(case), 60) for case in lost], 2)
            evidence = f"has {count(min(len(lost), len(old) - len(new)), 'case')} fewer, without {shown}"
            yield Sighting(edit, lost[0].lineno, severity, "Test cases removed", evidence, in_base=True)
