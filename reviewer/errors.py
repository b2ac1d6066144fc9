"""The one exception that callers are meant to catch, and the exit codes of our commands."""

EXIT_VERDICT = 1
EXIT_USER = 2
EXIT_BUG = 3
EXIT_INTERRUPTED = 130


class ReviewerError(Exception):
    """Something that the user must mend. The message gives the cause and the remedy."""
