"""The one exception that callers are meant to catch."""


class ReviewerError(Exception):
    """Something that the user must mend. The message gives the cause and the remedy."""
