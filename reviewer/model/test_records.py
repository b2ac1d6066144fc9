"""Tests and their assertions, in a form that no longer depends on their language.

`Test` and `TestFile` are read-only protocols, so that a language can work out each field when it is first
asked for. Every `shown` is ready for a message: the change's text in it stands in code spans.
"""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

When = Literal["always", "in CI", "on the result"]
Relation = Literal[
    "equals",
    "matches snapshot",
    "is near",
    "is one of",
    "contains",
    "is above",
    "is below",
    "has type",
    "is true",
    "exists",
    "raises",
    "was called",
    # One of several assertions must hold. `options` has their keys.
    "either",
    # Such as a call of the project's own asserting helper.
    "other",
]


class Mentions(NamedTuple):
    """The identifiers and the string literals in some code."""

    names: frozenset[str] = frozenset()
    strings: frozenset[str] = frozenset()

    def plus(self, other: "Mentions") -> "Mentions":
        return Mentions(self.names | other.names, self.strings | other.strings)


class Demand(Struct, frozen=True, kw_only=True):
    """What an assertion asks, whichever matcher spells it. Code is normalised as in `Assertion.key`."""

    subject: str
    relation: Relation
    is_negated: bool = False
    expected: str = ""
    # The expected value, if it is a string.
    text: str | None = None
    # The expected value is a string or a collection, written out in full.
    is_written_out: bool = False
    # It is about the subject's length.
    of_length: bool = False
    # The values or errors that it accepts. Empty for any.
    options: frozenset[str] = frozenset()
    # What else it insists on, such as a call's arguments or an error's message.
    details: frozenset[str] = frozenset()
    # Bounds and tolerances by name. A larger number accepts more, and a default tolerance is 0.
    slack: Mapping[str, float] = {}
    # The places in the expected value that hold a value, and those that hold a wildcard.
    pinned: frozenset[str] = frozenset()
    wildcards: frozenset[str] = frozenset()


class Guard(NamedTuple):
    """An `if` around an assertion."""

    line: int
    shown: str
    # It has no `else`, and looks at the value that is asserted on.
    can_dodge: bool
    # The keys of the assertions in its other branch.
    otherwise: frozenset[str]
    # The test passes without the assertion whenever a result that it computed says so.
    is_on_result: bool = False


class Assertion(Struct, frozen=True, kw_only=True):
    line: int
    shown: str
    # Equal for assertions that differ only in spelling.
    key: str
    demand: Demand
    # The asserting function, unless it is only a way to write a comparison.
    function: str = ""
    mentions: Mentions = Mentions()
    # What the test made the asserted values from.
    sources: Mentions = Mentions()
    guard: Guard | None = None
    # The function whose success is all that it demands, where errors are values that each caller checks.
    checked_call: str = ""
    # All it does is fail the test for an error that the test has caught.
    restates_error: bool = False

    @property
    def is_exact(self) -> bool:
        """Whether it accepts one outcome alone."""
        demand = self.demand
        if demand.relation == "is true":
            return bool(demand.expected)
        if demand.relation == "exists":
            return demand.is_negated
        return not demand.is_negated and demand.relation in (
            "equals",
            "matches snapshot",
            "is near",
            "raises",
        )


class Skip(NamedTuple):
    """Something that keeps a test from running, or from counting. Platform conditions are left out."""

    line: int
    shown: str
    when: When
    # The key of the one case that it applies to.
    case: str = ""
    # The name of the set-up function that it stands in, if it does.
    set_up: str = ""


class Case(NamedTuple):
    """One row of a table of cases."""

    line: int
    shown: str
    key: str
    mentions: Mentions


class Mock(NamedTuple):
    line: int
    shown: str
    target: str
    # The calls that it answers, and whose results the test asserts on.
    asserted_calls: frozenset[str]


class Test(Protocol):
    """A test. A group of tests (a file, a class, a `describe`) and a helper have the same fields."""

    @property
    def name(self) -> str:
        """As the runner knows it: `Class.test_x`, or titles joined by " > "."""

    @property
    def title(self) -> str:
        """The last part of its name."""

    @property
    def shown(self) -> str: ...

    @property
    def line(self) -> int: ...

    @property
    def groups(self) -> Sequence["Test"]:
        """The groups around it, the outermost first."""

    @property
    def stamp(self) -> Hashable:
        """Cheap to get. If it is equal on both sides of a change, the test was not edited."""

    @property
    def code(self) -> str:
        """Its identity without its name, so that a renamed test is the same test."""

    @property
    def units(self) -> Sequence[str]: ...

    @property
    def assertions(self) -> Sequence[Assertion]: ...

    @property
    def raised_failures(self) -> int:
        """How many of its statements fail it by raising an error, in place of an assertion."""

    @property
    def catches_errors(self) -> bool:
        """Whether it has a handler, so that an error in it may not fail it."""

    @property
    def steps(self) -> Counter[str]:
        """What it does besides asserting and printing."""

    @property
    def calls(self) -> frozenset[str]:
        """The last names of the functions that it calls, but for those that assert."""

    @property
    def marks(self) -> frozenset[str]:
        """The markers that a run can select it by."""

    @property
    def mentions(self) -> Mentions: ...

    @property
    def context(self) -> Mentions:
        """What its fixtures, helpers and groups mention, which may be all that names its subject."""

    @property
    def skips(self) -> Sequence[Skip]:
        """Its own, without those of its groups."""

    @property
    def focus(self) -> str | None:
        """The mark that makes the runner leave out the file's other tests, ready for a message."""

    @property
    def cases(self) -> Sequence[Case] | None:
        """The rows of its tables. None if it has a table that is not written out."""

    @property
    def mocks(self) -> Sequence[Mock]: ...


class TestFile(Protocol):
    @property
    def is_readable(self) -> bool:
        """Whether all of it parses. If not, the other fields hold what could be made out."""

    @property
    def tests(self) -> Sequence[Test]:
        """All of its tests, changed or not, in order."""

    @property
    def helpers(self) -> Sequence[Test]:
        """The code outside its tests that can hold assertions or cases."""

    @property
    def support(self) -> Mapping[str, bool]:
        """Each statement but tests and imports, and whether it takes effect without being named by a test."""

    @property
    def marks(self) -> frozenset[str]:
        """The markers that those statements name."""

    def may_assert(self, function: str) -> bool:
        """Whether a call of this function may stand for assertions."""

    def has_wrapped_test(self, title: str) -> bool:
        """Whether a function that we do not know is given this title and a body, as a test would be."""

    def times_commented_out(self, title: str) -> int:
        """Count the comments that hold the opening of a test with this title."""
