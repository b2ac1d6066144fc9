"""A hook never fails. It says in one sentence what went wrong."""

from reviewer.errors import ReviewerError
from reviewer.prose import code, visible


def explain(error: Exception) -> str:
    if isinstance(error, (ReviewerError, OSError)):
        return visible(str(error))
    return f"This is a bug in reviewer, please report it: {code(repr(error))}."
