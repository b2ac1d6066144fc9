"""The settings of pytest, coverage, mypy, pyright, ruff, flake8 and reviewer, whichever file holds them."""

import configparser
import json
import re
import tomllib
from collections.abc import Iterator
from posixpath import basename
from typing import Any, NamedTuple

# Files whose sections say which tool they are for.
_SHARED_FILES = {
    *("pyproject.toml", "setup.cfg", "tox.ini"),
    *("pytest.ini", ".pytest.ini", "pytest.toml", "mypy.ini", ".mypy.ini", ".flake8"),
}
_TOOL_OF_FILE = {
    "ruff.toml": "ruff",
    ".ruff.toml": "ruff",
    ".coveragerc": "coverage",
    "pyrightconfig.json": "pyright",
    "reviewer.toml": "reviewer",
}
_TOOLS = ("pytest", "coverage", "mypy", "pyright", "ruff", "flake8", "reviewer")
# Tables that only sort a tool's options, and do not say where they apply.
_UNSCOPED_TABLES = {"ini_options", "lint", "run", "report", "overrides"}
_COMMENT_OR_TRAILING_COMMA = re.compile(r"(?m)^[ \t]*//.*|,(?=\s*[]}])")
_BOOLEANS = {"true": True, "false": False}


class Option(NamedTuple):
    tool: str
    # The module, glob or table that the option is for, or empty.
    scope: str
    name: str


def holds_settings(path: str) -> bool:
    return basename(path) in _SHARED_FILES or basename(path) in _TOOL_OF_FILE


def read_options(path: str, text: str) -> dict[Option, Any] | None:
    """Read every tool's options from a file. None is for one that does not parse."""
    name = basename(path)
    owner = _TOOL_OF_FILE.get(name)
    try:
        if name.endswith(".toml"):
            tables: Any = tomllib.loads(text)
        elif name.endswith(".json"):
            tables = json.loads(_COMMENT_OR_TRAILING_COMMA.sub("", text) or "{}")
        else:
            return dict(_ini_options(text, owner))
    except (ValueError, configparser.Error):
        return None
    if owner:
        tables = {owner: tables}
    elif name == "pyproject.toml":
        tables = tables.get("tool")
    if not isinstance(tables, dict):
        return {}
    tables.setdefault("pyright", tables.get("basedpyright"))
    options: dict[Option, Any] = {}
    for tool in _TOOLS:
        options.update(_flatten(tool, "", tables.get(tool)))
    return options


def entries(value: object) -> list[str]:
    """Read a list, or a string of entries between commas or line breaks."""
    if isinstance(value, list):
        return list(map(str, value))
    if isinstance(value, str):
        return [entry.strip() for entry in re.split(r"[,\n]", value) if entry.strip()]
    return []


def _flatten(tool: str, scope: str, table: object) -> Iterator[tuple[Option, Any]]:
    if not isinstance(table, dict):
        return
    for key, value in table.items():
        if isinstance(value, dict):
            inner_scope = scope if key in _UNSCOPED_TABLES else f"{scope} {key}".strip()
            yield from _flatten(tool, inner_scope, value)
        elif key == "overrides" and isinstance(value, list):
            for override in value:
                modules = override.get("module") if isinstance(override, dict) else None
                for module in entries(modules):
                    yield from _flatten(tool, module, override)
        else:
            yield Option(tool, scope, key), value


def _ini_options(text: str, owner: str | None) -> Iterator[tuple[Option, Any]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    parser.read_string(text)
    for section in parser.sections():
        # As in `[tool:pytest]`, `[coverage:run]` and `[mypy-a.*,b]`.
        heading = owner or section.removeprefix("tool:").partition(":")[0]
        tool, _, modules = heading.partition("-")
        if tool not in _TOOLS:
            continue
        for key, value in parser[section].items():
            for module in modules.split(","):
                yield Option(tool, module.strip(), key), _BOOLEANS.get(value.lower(), value)
