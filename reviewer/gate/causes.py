"""Whether a test fails for the same reason in two runs."""

import re

from reviewer.runners.record import Result

# Addresses, hashes, numbered temporary folders, line numbers and xdist's workers.
_VARIES = re.compile(r"0x[0-9a-f]+|\b[0-9a-f]{7,}\b|(?<=[/\\])[a-z]+-\d+|(?<=\w):\d+|line \d+|\bgw\d+")
_ASSERTION = "AssertionError"
# The last two are how jest and `pytest.raises` start.
_UNMET_EXPECTATIONS = (_ASSERTION, "Expected", "Failed")


def steady_cause(failure: Result) -> str:
    """Return a failure's cause without the parts that are known to vary from run to run."""
    return _VARIES.sub("", failure.cause)


def fails_alike(head: Result, base: Result, head_again: Result | None, is_file_unchanged: bool) -> bool:
    """Whether the head's failure is the base's. `head_again` is the result of a second run at the head."""
    has_lines = is_file_unchanged and head.line is not None and base.line is not None
    if has_lines and head.line != base.line:
        return False
    if steady_cause(head) == steady_cause(base):
        return True
    if _kind(head) != _kind(base):
        return False
    if has_lines and _kind(head) == _ASSERTION:
        return True
    # A message that holds a time or a random value differs between any two runs.
    if head_again is None or head_again.outcome != "failed":
        return False
    return steady_cause(head_again) != steady_cause(head)


def is_unmet_expectation(failure: Result) -> bool:
    return _kind(failure) in _UNMET_EXPECTATIONS


def _kind(failure: Result) -> str:
    first_word = re.split(r"\W", failure.cause, maxsplit=1)[0]
    return _ASSERTION if first_word == "assert" else first_word
