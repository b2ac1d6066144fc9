"""The settings of pytest, coverage, mypy, pyright, ruff, flake8 and reviewer, whichever file holds them."""

import configparser
import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

_OWN_FILES = {
    **dict.fromkeys(("pytest.ini", ".pytest.ini", "pytest.toml", "mypy.ini", ".mypy.ini", ".flake8"), ""),
    **dict.fromkeys(("pyproject.toml", "setup.cfg", "tox.ini"), ""),
    **dict.fromkeys(("ruff.toml", ".ruff.toml"), "ruff"),
    ".coveragerc": "coverage",
    "pyrightconfig.json": "pyright",
    "reviewer.toml": "reviewer",
}
_TOOLS = ("pytest", "coverage", "mypy", "pyright", "ruff", "flake8", "reviewer")
# Tables that only sort a tool's options, and do not say where they apply.
_SHELVES = {"ini_options", "lint", "run", "report", "overrides"}


class Option(NamedTuple):
    """`scope` is the module, glob or table that the option is for, or empty."""

    tool: str
    scope: str
    name: str


def holds_settings(path: str) -> bool:
    return path.rpartition("/")[2] in _OWN_FILES


def read_options(path: str, text: str) -> dict[Option, Any] | None:
    """None for a file that does not parse."""
    name = path.rpartition("/")[2]
    try:
        if name.endswith(".toml"):
            table: Any = tomllib.loads(text)
        elif name.endswith(".json"):
            table = json.loads(re.sub(r"(?m)^[ \t]*//.*|,(?=\s*[]}])", "", text) or "{}")
        else:
            return dict(_ini_options(text, _OWN_FILES.get(name, "")))
    except (ValueError, configparser.Error):
        return None
    if owner := _OWN_FILES.get(name):
        table = {owner: table}
    elif name == "pyproject.toml":
        table = table.get("tool")
    if not isinstance(table, dict):
        return {}
    table.setdefault("pyright", table.get("basedpyright"))
    return {option: value for tool in _TOOLS for option, value in _flatten(tool, "", table.get(tool))}


def _flatten(tool: str, scope: str, table: object) -> Iterator[tuple[Option, Any]]:
    for key, value in table.items() if isinstance(table, dict) else ():
        if isinstance(value, dict):
            yield from _flatten(tool, scope if key in _SHELVES else f"{scope} {key}".strip(), value)
        elif key == "overrides" and isinstance(value, list):
            for override in (entry for entry in value if isinstance(entry, dict)):
                for module in entries(override.get("module")):
                    yield from _flatten(tool, module, override)
        else:
            yield Option(tool, scope, key), value


def _ini_options(text: str, owner: str) -> Iterator[tuple[Option, Any]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    parser.read_string(text)
    for section in parser.sections():
        tool, _, modules = (owner or section.removeprefix("tool:").partition(":")[0]).partition("-")
        for key, value in parser[section].items() if tool in _TOOLS else ():
            for module in modules.split(","):
                yield (
                    Option(tool, module.strip(), key),
                    {"true": True, "false": False}.get(value.lower(), value),
                )


def entries(value: object) -> list[str]:
    if isinstance(value, list):
        return list(map(str, value))
    return (
        [entry.strip() for entry in re.split(r"[,\n]", value) if entry.strip()]
        if isinstance(value, str)
        else []
    )
