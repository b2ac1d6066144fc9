"""Where pytest keeps its settings, and what a file holds of them."""

import configparser
import re
import tomllib
from typing import Any

PYTEST_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
# In pytest's order of precedence.
SETTINGS_FILES = (*PYTEST_FILES, "pyproject.toml", "tox.ini", "setup.cfg")
IGNORE_OPTION = re.compile(r"""(?<!\S)--ignore(?:-glob)?[= ]["']?([^\s"']+)""")


def settings_in(name: str, text: str) -> dict[str, Any] | None:
    """Return pytest's part of a file, or None if pytest would look further."""
    is_pytests_own = name in PYTEST_FILES
    if not is_pytests_own and "pytest" not in text:
        return None
    try:
        table = _toml_table(text, is_pytests_own) if name.endswith(".toml") else _ini_section(name, text)
    except (ValueError, TypeError, AttributeError, RecursionError, configparser.Error):
        # The test run reports a broken file. With its text here, any edit to it still shows as one.
        return {"unreadable": text}
    if table is None and is_pytests_own:
        return {}
    return table


def _toml_table(text: str, is_pytests_own: bool) -> dict[str, Any] | None:
    tables = tomllib.loads(text)
    table = (tables if is_pytests_own else tables.get("tool", {})).get("pytest")
    return None if table is None else dict(table.get("ini_options", table))


def _ini_section(name: str, text: str) -> dict[str, Any] | None:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_file(text.splitlines())
    section = "tool:pytest" if name == "setup.cfg" else "pytest"
    return dict(parser[section]) if section in parser else None
