"""How large a change may be. docs/limits.md lists these with the rest."""

from reviewer.errors import ReviewerError

MAX_FILE_BYTES = 2 * 2**20
MAX_CHANGED_FILES = 50_000
# The checks hold syntax trees of all of them at once.
MAX_CHECKED_FILES = 600
MAX_SOURCE_BYTES = 100 * 2**20
# Of uncommitted work. Each new file is copied into git's objects.
MAX_NEW_FILES = 5_000
MAX_NEW_FILE_BYTES = 10 * 2**20
# For each run of ty or tsc.
MAX_TYPE_CHECK_SECONDS = 120


class ChangeTooLarge(ReviewerError):
    def __init__(self, excess: str) -> None:
        super().__init__(
            f"This change has over {excess}. Check that --base is where it starts, or review it in parts."
        )
