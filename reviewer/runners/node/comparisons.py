"""What a failed test for equality says about a call: what it used to give, and what it gives now."""

import re

from reviewer.runners.record import ChangedResult

_EXPECT = re.compile(r"\bexpect\((.+)\)\.to(?:Be|Equal|StrictEqual)\(")
_VITEST = re.compile(r"AssertionError: expected (?P<now>.+) to (?:be|\w+ equal) (?P<before>.+?)(?: //.*)?")
_JEST = re.compile(r"Expected: (?P<before>.+), Received: (?P<now>.+)")


def changed_result(assertion: str, cause: str) -> ChangedResult | None:
    """`assertion` passed on the base, and `cause` is how it fails now."""
    subject = _EXPECT.search(assertion)
    values = _VITEST.fullmatch(cause) or _JEST.fullmatch(cause)
    # A shortened value may hide the difference.
    if subject is None or values is None or "…" in cause or assertion.count("expect(") > 1:
        return None
    return ChangedResult(subject[1], values["before"], values["now"])
