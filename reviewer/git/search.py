"""Searching a commit's files."""

from collections.abc import Collection, Sequence

from reviewer.git.command import GitFailed
from reviewer.git.repository import Repository


def files_holding(
    repository: Repository, commit: str, texts: Collection[str], globs: Sequence[str], whole_words: bool
) -> list[str]:
    """The paths of text files that hold any of `texts`, each of which is one line."""
    if not texts:
        return []
    flags = ("-lzIF", "--no-color", "--no-recurse-submodules", *(["-w"] if whole_words else []))
    try:
        listing = repository.git(
            "grep", *flags, "-f", "-", commit, "--", *globs, stdin="\n".join(texts) + "\n"
        )
    except GitFailed as error:
        # Finding nothing is a failure with no message.
        if error.stderr.strip():
            raise
        return []
    return [entry.removeprefix(f"{commit}:") for entry in listing.split("\0")[:-1]]
