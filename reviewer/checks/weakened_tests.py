"""An existing test that now demands less."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reviewer.checks.testing.code_edits import CodeEdits
from reviewer.checks.testing.losses import Losses
from reviewer.checks.testing.strictness import covers, extends_text, is_looser, is_reversed, looks_into
from reviewer.checks.testing.suite import Pair, Suite, assertions_only_in, keys_of, runs, suites_of
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete, Severity
from reviewer.model.rule import Rule, Subject, in_order
from reviewer.model.test_records import Assertion, Test
from reviewer.prose import count
from reviewer.reading.reading import Reading

_REVERSED = Rule("test-weakened", "Assertion reversed")
_LOOSENED = Rule("test-weakened", "Assertion loosened")
_DROPPED = Rule("test-weakened", "Assertion dropped", in_base=True)
_MOCKED = Rule("test-weakened", "Test mocks its subject")
_MAX_COMPARISONS = 10_000


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    losses = reading.once(Losses)
    hits: list[Hit | None] = []
    for suite in reading.once(suites_of):
        for pair in suite.edited:
            if not runs(pair.old) or not runs(pair.new):
                continue
            hits += [_mocked_subject(pair), _made_conditional(pair)]
            lost = _lost(pair, suite)
            gained = assertions_only_in(pair.new, pair.old)
            if len(lost) * len(gained) > _MAX_COMPARISONS:
                why = "a test has too many rewritten assertions to compare"
                yield Incomplete(what="the check `test-weakened`", why=why, paths=(pair.file.path,))
            elif lost:
                hits.append(_changed(pair, lost, gained, reading) or _dropped(pair, lost, gained, losses))
    yield from in_order(hit for hit in hits if hit)


def _lost(pair: Pair, suite: Suite) -> list[Assertion]:
    lost = assertions_only_in(pair.old, pair.new)
    # Only a new test or a helper is a place to move to: old tests share lines such as `code == 0`.
    moved = keys_of(suite.assertions_in_new_places) if lost else set()
    return [assertion for assertion in lost if assertion.key not in moved]


def _hit(rule: Rule, pair: Pair, line: int, severity: Severity, evidence: str) -> Hit:
    if rule.in_base:
        subject = Subject(pair.new.name, pair.old.shown)
        return rule.hit(pair.old_file.old_path, line, severity, subject, evidence)
    return rule.hit(pair.file.path, line, severity, Subject(pair.new.name, pair.new.shown), evidence)


def _mocked_subject(pair: Pair) -> Hit | None:
    for mock in pair.new.mocks:
        if mock.asserted_calls & pair.old.calls and all(old.target != mock.target for old in pair.old.mocks):
            return _hit(
                _MOCKED, pair, mock.line, "high", f"now asserts on what it replaces with {mock.shown}"
            )
    return None


def _made_conditional(pair: Pair) -> Hit | None:
    guarded = keys_of(assertion for assertion in pair.old.assertions if assertion.guard)
    unconditional = keys_of(pair.old.assertions) - guarded
    times = Counter(assertion.key for assertion in pair.new.assertions)
    for assertion in pair.new.assertions:
        guard = assertion.guard
        if guard and guard.can_dodge and assertion.key in unconditional and times[assertion.key] == 1:
            evidence = f"now checks {assertion.shown} only if {guard.shown}"
            return _hit(_LOOSENED, pair, guard.line, "medium", evidence)
    return None


def _changed(
    pair: Pair, lost: Sequence[Assertion], gained: Sequence[Assertion], reading: Reading
) -> Hit | None:
    for rule, are_related in ((_REVERSED, is_reversed), (_LOOSENED, is_looser)):
        for old in lost:
            related = [new for new in gained if are_related(old, new)]
            if not related or any(extends_text(new, old) for new in gained):
                continue
            # One exact assertion often gives way to several about its parts.
            is_split = rule is _LOOSENED and len(gained) > len(lost)
            is_rewritten = is_split or _is_renamed(pair) or _lost_steps(pair)
            # A text that comes or goes as the code changes is what the change is for.
            is_about_wording = rule is _REVERSED and old.demand.relation == "contains" and old.demand.text
            is_reworded = is_about_wording and reading.once(Losses).changes_implementation
            follows_code = is_reworded or reading.once(CodeEdits).explain(old, related[0])
            severity: Severity = "low" if is_rewritten or follows_code else "medium"
            return _hit(
                rule, pair, related[0].line, severity, f"had {old.shown} and now has {related[0].shown}"
            )
    return None


def _dropped(
    pair: Pair, lost: Sequence[Assertion], gained: Sequence[Assertion], losses: Losses
) -> Hit | None:
    new_failures = max(pair.new.raised_failures - pair.old.raised_failures, 0)
    if len(pair.new.assertions) + new_failures >= len(pair.old.assertions):
        return None
    dropped = []
    for old in lost:
        went_with_feature = losses.include(old.mentions.plus(old.sources))
        went_with_call = bool(old.checked_call) and old.checked_call not in pair.new.calls
        if went_with_feature or went_with_call:
            continue
        if not _is_implied(old, pair.new) and not any(covers(new, old) for new in gained):
            dropped.append(old)
    if len(dropped) <= len(gained) or _calls_new_helper(pair):
        return None
    evidence = "has no assertion left"
    if pair.new.assertions:
        evidence = f"has {count(len(dropped) - len(gained), 'assertion')} fewer"
    severity = _severity_of_drop(pair, losses, has_gained=bool(gained))
    return _hit(_DROPPED, pair, dropped[0].line, severity, f"{evidence}: {dropped[0].shown} is gone")


def _severity_of_drop(pair: Pair, losses: Losses, *, has_gained: bool) -> Severity:
    if not pair.new.assertions:
        return "medium" if _is_renamed(pair) else "high"
    if _is_renamed(pair) or has_gained:
        return "low"
    if losses.changes_implementation and (_lost_steps(pair) or losses.shrink_subject_of(pair.old)):
        return "low"
    return "medium"


def _is_renamed(pair: Pair) -> bool:
    """Under a new name, or with other steps, a test may well be about something else."""
    return pair.old.title != pair.new.title


def _lost_steps(pair: Pair) -> bool:
    return bool(pair.old.steps - pair.new.steps)


def _is_implied(old: Assertion, test: Test) -> bool:
    """Whether what remains of the test makes this assertion needless."""
    if old.restates_error and not test.catches_errors:
        return True
    demand = old.demand
    only_narrows = demand.relation in ("exists", "has type", "is true") and not demand.is_negated
    if only_narrows and any(looks_into(other, demand.subject) for other in test.assertions):
        return True
    # It was one branch of an `if`, and what the other demanded is now demanded always.
    unconditional = keys_of(other for other in test.assertions if not other.guard)
    return bool(old.guard and old.guard.otherwise & unconditional)


def _calls_new_helper(pair: Pair) -> bool:
    old_functions = {assertion.function for assertion in pair.old.assertions}
    if any(new.function and new.function not in old_functions for new in pair.new.assertions):
        return True
    return any(map(pair.file.new.tests.may_assert, pair.new.calls - pair.old.calls))
