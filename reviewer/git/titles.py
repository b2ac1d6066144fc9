"""What a commit calls itself."""

import re

_FIX = re.compile(r"\b(fix(e[sd]|ing)?|bug|bugfix|hotfix|regression|crash(es)?)\b", re.IGNORECASE)
_CHORE = re.compile(
    r"\b(typos?|spelling|docs?|docstrings?|documentation|readme|changelog|comments?|lint(er|ing)?|formatting"
    r"|style|flake8|ruff|black|mypy|pyright|typing|eslint|prettier|tests?|ci)\b",
    re.IGNORECASE,
)
_TIDYING = re.compile(
    r"\b(redundant|obsolete|duplicated?|unused|clean(s|ed)? ?up)\b.*\btests?\b", re.IGNORECASE
)


def says_tidying_of_tests(message: str) -> bool:
    return bool(_TIDYING.search(message.strip().partition("\n")[0]))


def says_fix(message: str) -> bool:
    subject, _, body = message.strip().partition("\n")
    # A merge's subject names the branch, and its next line is the pull request's title.
    title = " ".join([subject, *body.strip().splitlines()[:1]]) if subject.startswith("Merge ") else subject
    return bool(_FIX.search(title)) and not _CHORE.search(title)
