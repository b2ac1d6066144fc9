"""A test, or some of its cases, gone while what it tested remains."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reviewer.checks.testing.losses import Losses
from reviewer.checks.testing.successors import Successors, without_copies_elsewhere
from reviewer.checks.testing.suite import Pair, Placed, Suite, runs, suites_of
from reviewer.git.history import commits_of
from reviewer.git.titles import says_tidying_of_tests
from reviewer.model.hit import Hit
from reviewer.model.results import Incomplete, Severity
from reviewer.model.rule import Rule, Subject, in_order
from reviewer.model.test_records import Case, Test
from reviewer.prose import code, count, listing
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_REMOVED = Rule("test-removed", "Test removed", in_base=True)
_UNCOLLECTED = Rule("test-removed", "Test removed")
_CASES_REMOVED = Rule("test-removed", "Test cases removed", in_base=True)


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    losses = reading.once(Losses)
    hits: list[Hit] = []
    for suite in reading.once(suites_of):
        deleted = []
        for file, test in suite.gone:
            if not runs(test) or file.new.tests.has_wrapped_test(test.title):
                continue
            uncollected = _uncollected(file, test, suite)
            if uncollected:
                hits.append(uncollected)
            elif not file.new.tests.is_readable and test.title in file.new.text:
                why = "a test may be hidden by code that does not parse"
                yield Incomplete(what="the check `test-removed`", why=why, paths=(file.path,))
            else:
                deleted.append(Placed(file, test))
        hits += _deleted(deleted, suite, reading)
        for pair in _pairs_with_cases(suite):
            hits += _lost_cases(pair, suite, losses)
    yield from in_order(hits)


def _uncollected(file: SourceFile, test: Test, suite: Suite) -> Hit | None:
    """Find a test that lives on as a function that nothing calls."""
    ending = test.title.lower().removeprefix("test")
    for new_file, helper in suite.helpers.added:
        is_same = helper.title.lower().endswith(ending) and helper.code == test.code
        if is_same and new_file is file and file.new.text.count(helper.title) == 1:
            evidence = f"was {code(test.title)}; under this name no runner collects it"
            return _UNCOLLECTED.hit(
                file.path, helper.line, "high", Subject(helper.name, helper.shown), evidence
            )
    return None


def _deleted(deleted: Sequence[Placed], suite: Suite, reading: Reading) -> Iterator[Hit]:
    losses = reading.once(Losses)
    successors = Successors(suite)
    some_lost_their_subject = False
    gone = []
    for file, test in deleted:
        if losses.include_subject_of(test, file):
            some_lost_their_subject = True
        elif not successors.take_over(test, file):
            gone.append(Placed(file, test))
    if not gone:
        return

    departures = Counter(file for file, _ in gone)
    arrivals = Counter(file for file, _ in successors.arrivals)
    is_rearranged = arrivals.total() >= len(gone)
    missing = []
    for file, test in gone:
        if file.new.tests.times_commented_out(test.title) > file.old.tests.times_commented_out(test.title):
            yield _REMOVED.hit(file.old_path, test.line, "high", _subject(test), "is commented out")
        elif arrivals[file] < departures[file]:
            missing.append(Placed(file, test))

    is_whole_suite = len(missing) > 1 and not _has_tests_left(suite, reading)
    is_tidying = bool(missing) and _only_tidies_tests(reading)
    for file, test in without_copies_elsewhere(missing, reading):
        may_be_replaced = is_rearranged or arrivals[file] or successors.expect_texts_of(test)
        # When other tests went with their feature, it most likely did too.
        may_be_obsolete = some_lost_their_subject or losses.shrink_subject_of(test) or losses.include_operator
        severity: Severity = "medium"
        if is_whole_suite:
            severity = "high"
        elif may_be_replaced or may_be_obsolete or is_tidying or not test.assertions:
            severity = "low"
        yield _deletion(file, test, severity)


def _only_tidies_tests(reading: Reading) -> bool:
    """Whether the change says that it does so, and edits no implementation whose failure it could hide."""
    if any(file.role == "implementation" for file in reading.files):
        return False
    commits = commits_of(reading.change)
    return bool(commits) and all(says_tidying_of_tests(commit.message) for commit in commits)


def _deletion(file: SourceFile, test: Test, severity: Severity) -> Hit:
    # Fingerprints are made from these words.
    evidence = "is gone, and nothing that it names went with it"
    hit = _REMOVED.hit(file.old_path, test.line, severity, _subject(test), evidence)
    message = f"{test.shown} is deleted, but the code that it tested is still there."
    return replace(hit, message=message, released_message=hit.message)


def _subject(test: Test) -> Subject:
    return Subject(test.name, test.shown)


def _has_tests_left(suite: Suite, reading: Reading) -> bool:
    if suite.pairs or suite.added:
        return True
    head = reading.change.head
    for path, _ in head.blobs():
        language = reading.language_of(path)
        if not language or language.family != suite.files[0].family or reading.roles.of(path) != "test":
            continue
        test_file = reading.version(head, path).tests
        if test_file.tests or not test_file.is_readable:
            return True
    return False


def _pairs_with_cases(suite: Suite) -> list[Pair]:
    """List the edited tests, groups and fixtures: any of them can have a table."""
    pairs = [*suite.pairs, *suite.helpers.pairs]
    for pair in suite.pairs:
        for old, new in zip(reversed(pair.old.groups), reversed(pair.new.groups), strict=False):
            if old.title == new.title:
                pairs.append(pair._replace(old=old, new=new))
    return [pair for pair in dict.fromkeys(pairs) if pair.is_edited and pair.old.cases and pair.new.cases]


def _lost_cases(pair: Pair, suite: Suite, losses: Losses) -> Iterator[Hit]:
    before = pair.old.cases or ()
    after = pair.new.cases or ()
    fewer = len(before) - len(after)
    if fewer <= 0 or not runs(pair.old):
        return
    kept = {case.key for case in after}
    for _, test in suite.added:
        kept.update(case.key for case in test.cases or ())
    lost = [case for case in before if case.key not in kept and not _became_test(case, suite)]
    if not lost or any(losses.include(case.mentions) for case in lost):
        return
    is_rewritten = len(lost) > fewer
    severity: Severity = "low" if is_rewritten or losses.shrink_subject_of(pair.old) else "medium"
    evidence = f"has {count(min(len(lost), fewer), 'case')} fewer, without"
    subject = _subject(pair.old)
    hit = _CASES_REMOVED.hit(
        pair.old_file.old_path, lost[0].line, severity, subject, f"{evidence} {lost[0].shown}"
    )
    # The key tells apart changes that lose the same first case.
    all_lost = listing([case.shown for case in lost], 2)
    yield replace(hit, member_key=f"{pair.new.name} {evidence} {all_lost}")


def _became_test(case: Case, suite: Suite) -> bool:
    """Whether a new test mentions all the strings of a case."""
    strings = case.mentions.strings
    return bool(strings) and any(strings <= test.mentions.strings for _, test in suite.added)
