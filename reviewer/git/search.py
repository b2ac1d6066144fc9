"""Searching a commit's files."""

from collections.abc import Collection, Sequence

from reviewer.git.command import GitFailed
from reviewer.git.entries import unavailable_files
from reviewer.git.repository import Repository


def files_holding(
    repository: Repository, commit: str, texts: Collection[str], globs: Sequence[str], whole_words: bool
) -> list[str]:
    """The paths of text files that hold any of `texts`, each of which is one line.

    Files that a partial clone lacks, and cannot fetch, are not searched.
    """
    if not texts:
        return []
    flags = ("-lzIF", "--no-color", "--no-recurse-submodules", *(["-w"] if whole_words else []))
    if not repository.unfetchable:
        try:
            return _grep(repository, commit, texts, flags, globs)
        except GitFailed:
            if not repository.is_partial:
                raise
    left_out = [f":(exclude,literal){path}" for path in unavailable_files(repository, commit)]
    return _grep(repository, commit, texts, flags, [*globs, *left_out])


def _grep(
    repository: Repository, commit: str, texts: Collection[str], flags: Sequence[str], globs: Sequence[str]
) -> list[str]:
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
