"""The variables of `.env` files, and keeping their secrets out of what we show."""

import re
from collections.abc import Iterable
from pathlib import Path

_ENV_FILE = re.compile(r"(^|/)(\.env(rc)?(\.[\w.-]+)?|[\w.-]+\.env)$")
_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|(\S*))""", re.MULTILINE
)
_SECRET_NAME = re.compile(r"KEY|SECRET|TOKEN|PASS|PWD|CREDENTIAL|AUTH|PRIVATE|SALT|DSN|UR[LI]", re.IGNORECASE)
# A value such as `postgres` or `1234` also stands in the names of tests and files.
_ORDINARY_VALUE = re.compile(r"[a-z]{0,12}|.{0,5}")
_SHORTEST_PIECE = 4
_HIDDEN = "***"


def is_env_file(path: str) -> bool:
    return _ENV_FILE.search(path) is not None


def variables_in(file: Path) -> dict[str, str]:
    variables = {}
    for name, *forms in _ASSIGNMENT.findall(file.read_text("utf-8-sig", "replace")):
        variables[name] = "".join(forms)
    return variables


def secrets_in(files: Iterable[Path]) -> tuple[str, ...]:
    """Return the values that look secret in those of the files that are `.env` files, the longest first."""
    secrets: set[str] = set()
    for file in files:
        if not is_env_file(file.name):
            continue
        for name, value in variables_in(file).items():
            if _SECRET_NAME.search(name):
                secrets.update(line for line in value.splitlines() if not _ORDINARY_VALUE.fullmatch(line))
    return tuple(sorted(secrets, key=len, reverse=True))


def hide(secrets: Iterable[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, _HIDDEN)
        if "..." not in text:
            continue
        # pytest shows a long value as its start and its end.
        for length in range(len(secret), _SHORTEST_PIECE - 1, -1):
            text = text.replace(f"{secret[:length]}...", f"{_HIDDEN}...")
            text = text.replace(f"...{secret[-length:]}", f"...{_HIDDEN}")
    return text
