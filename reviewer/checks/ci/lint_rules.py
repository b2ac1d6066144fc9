"""Telling the rules of ruff and flake8 that find bugs from those about style."""

import re
from collections.abc import Iterable

_RULE = re.compile(r"[A-Z]{1,5}\d{0,4}")
_FINDS_BUGS = re.compile(r"ALL|E|E9\d*|E722|(F|B|S|BLE|PLE|ASYNC)\d*|PL")
# Rules of those families that are about tidiness, or that most projects turn off.
_HARMLESS = {
    *("F401", "F403", "F405", "F541", "F841"),
    *("B007", "B008", "B009", "B010", "B024", "B027", "B028", "B904", "B905", "B950"),
    *("S101", "S311", "S404", "S603", "S607"),
}


def are_style_rules(entries: Iterable[str]) -> bool:
    for entry in entries:
        if not _RULE.fullmatch(entry):
            return False
        if _FINDS_BUGS.fullmatch(entry) and entry not in _HARMLESS:
            return False
    return True
