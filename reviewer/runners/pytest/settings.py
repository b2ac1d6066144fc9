"""pytest's settings and changes to them, in whichever file they stand."""

from posixpath import basename

from reviewer.git.change import ChangedFile
from reviewer.git.snapshot import Blob
from reviewer.languages.python.tests.pytest_settings import SETTINGS_FILES, settings_in
from reviewer.reading.version import text_of


def pytest_settings_text(path: str, blob: Blob | None) -> str:
    """Return the names and values of pytest's settings in a file. Most files have none."""
    name = basename(path)
    if name not in SETTINGS_FILES:
        return ""
    settings = settings_in(name, text_of(blob)) or {}
    return "\n".join(f"{key} = {value}" for key, value in settings.items())


def changes_pytest_settings(file: ChangedFile) -> bool:
    name = basename(file.path)
    if name not in SETTINGS_FILES:
        return False
    before = settings_in(name, text_of(file.old)) or {}
    after = settings_in(name, text_of(file.new)) or {}
    return before != after
