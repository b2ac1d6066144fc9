"""What may do the job of a test that is gone."""

from collections.abc import Sequence
from functools import cached_property

from reviewer.checks.testing.suite import Placed, Suite, assertions_only_in, keys_of, likeness
from reviewer.matching import words
from reviewer.model.test_records import Assertion, Test
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version

# The share of a test's assertions, or of its calls, that must turn up elsewhere.
_MERGED_SHARE = 0.6
_COPY_LIKENESS = 0.75
# A shorter title, such as `test_empty`, is in too many files to be worth a search.
_TELLING_WORDS = 4


class Successors:
    """The tests, cases and assertions that a change adds to a suite."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite

    @cached_property
    def arrivals(self) -> list[Placed]:
        """The new tests, and the old ones that gained cases."""
        arrivals = list(self._suite.added)
        for pair in self._suite.edited:
            if _case_count(pair.new) > _case_count(pair.old):
                arrivals.append(Placed(pair.file, pair.new))
        return arrivals

    def take_over(self, test: Test, file: SourceFile) -> bool:
        """Whether a test was merged into others, written anew, or made a row of a table."""
        keys = keys_of(test.assertions)
        if keys and len(keys & self._gained_keys) >= _MERGED_SHARE * len(keys):
            return True
        for other_file, other in self.arrivals:
            if other.title == test.title:
                return True
            has_table = any(map(_case_count, (*other.groups, other)))
            makes_its_calls = len(test.calls & other.calls) >= _MERGED_SHARE * len(test.calls)
            if other_file is file and has_table and makes_its_calls:
                return True
        return False

    def expect_texts_of(self, test: Test) -> bool:
        """Whether new assertions expect all the texts that a test did, in whatever form."""
        texts = _strings_in(test.assertions)
        return bool(texts) and texts <= self._gained_strings

    @cached_property
    def _gained(self) -> list[Assertion]:
        gained = list(self._suite.assertions_in_new_places)
        for pair in self._suite.edited:
            gained += assertions_only_in(pair.new, pair.old)
        return gained

    @cached_property
    def _gained_keys(self) -> set[str]:
        return keys_of(self._gained)

    @cached_property
    def _gained_strings(self) -> set[str]:
        return _strings_in(self._gained)


def without_copies_elsewhere(gone: Sequence[Placed], reading: Reading) -> list[Placed]:
    """Leave out the tests that the head still has, in a changed file or in any other."""
    if not gone:
        return []
    language = gone[0].file.language
    assert language
    titles = {test.title for _, test in gone if _is_telling(test.title)}
    paths = [*reading.head_files_holding(titles), *(file.path for file in reading.files)]
    versions = []
    for path in dict.fromkeys(paths):
        other = reading.language_of(path)
        if other and other.family == language.family:
            versions.append(reading.version(reading.change.head, path))
    return [placed for placed in gone if not any(_has_copy(version, placed.test) for version in versions)]


def _has_copy(version: Version, test: Test) -> bool:
    if test.title not in version.text:
        return False
    if not version.tests.is_readable:
        return True
    namesakes = [other for other in version.tests.tests if other.title == test.title]
    return any(likeness(test, other) >= _COPY_LIKENESS for other in namesakes)


def _is_telling(title: str) -> bool:
    return title.isprintable() and len(words(title)) >= _TELLING_WORDS


def _case_count(test: Test) -> int:
    """A table that is not written out counts as one case."""
    return 1 if test.cases is None else len(test.cases)


def _strings_in(assertions: Sequence[Assertion]) -> set[str]:
    strings: set[str] = set()
    for assertion in assertions:
        strings |= assertion.mentions.strings
    return strings
