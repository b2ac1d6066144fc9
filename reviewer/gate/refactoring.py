"""Whether a change is meant to keep behaviour, so that its tests may well pass on the base."""

import re
from collections.abc import Sequence

_KEEPS_BEHAVIOUR = re.compile(
    r"\brefactor(s|ed|ing|ings)?\b"
    r"|^\W*(perf|style)(\(.*\))?!?[:\]]"
    r"|^\W*(perf|simplif(y|ies|ied|ication)|clean ?up|tidy|speed up|optimi[sz](e[sd]?|ation))\b",
    re.IGNORECASE,
)
# These name features too, as in "Extract the total from an invoice".
_MAY_KEEP_BEHAVIOUR = re.compile(r"^\W*(rename[sd]?|extract(s|ed)?|inline[sd]?|style)\b", re.IGNORECASE)
_ABOUT_TESTS = re.compile(r"\btests?\b", re.IGNORECASE)


def is_called_a_refactoring(titles: Sequence[str], adds_logic: bool) -> bool:
    """Whether every commit title says so, apart from those about tests.

    `adds_logic` is whether the code has a value, an operator or an outside name that it lacked.
    That outranks a title that could mean either.
    """
    is_claimed = False
    for title in titles:
        if _KEEPS_BEHAVIOUR.search(title) or (_MAY_KEEP_BEHAVIOUR.search(title) and not adds_logic):
            is_claimed = True
        elif not _ABOUT_TESTS.search(title):
            return False
    return is_claimed
