"""pytest's settings, in whichever file they stand."""

import configparser
import tomllib
from pathlib import PurePosixPath

from reviewer.git.change import ChangedFile
from reviewer.git.snapshot import Blob
from reviewer.reading.version import text_of

_SETTINGS_FILES = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "pytest.toml")


def changes_pytest_settings(file: ChangedFile) -> bool:
    name = PurePosixPath(file.path).name.lstrip(".")
    return name in _SETTINGS_FILES and _settings_in(name, file.old) != _settings_in(name, file.new)


def _settings_in(name: str, blob: Blob | None) -> object:
    text = text_of(blob)
    try:
        if name.endswith(".toml"):
            table = tomllib.loads(text)
            return table.get("pytest") or table.get("tool", {}).get("pytest")
        parser = configparser.ConfigParser(interpolation=None)
        parser.read_string(text)
        return [dict(parser[section]) for section in ("pytest", "tool:pytest") if section in parser]
    except (tomllib.TOMLDecodeError, configparser.Error, AttributeError, RecursionError):
        return text
