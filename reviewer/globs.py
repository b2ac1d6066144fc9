"""Path patterns, as `.gitignore` writes them."""

import re
from collections.abc import Callable
from functools import cache

_CURRENT_FOLDER = re.compile(r"^(!?)\./")


@cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """A test for paths, from settings. There `./src` means `/src`, while in git it matches nothing."""
    return git_matcher(tuple(_CURRENT_FOLDER.sub(r"\1/", pattern) for pattern in patterns))


@cache
def git_matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """A test for paths, from git's own files. A pattern that git would call invalid matches nothing."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(pattern for pattern in patterns if is_valid(pattern)).match_file


def is_valid(pattern: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return True
