"""Changes to pytest's settings, in whichever file they stand."""

from posixpath import basename

from reviewer.git.change import ChangedFile
from reviewer.languages.python.tests.pytest_settings import SETTINGS_FILES, settings_in
from reviewer.reading.version import text_of


def changes_pytest_settings(file: ChangedFile) -> bool:
    name = basename(file.path)
    if name not in SETTINGS_FILES:
        return False
    before = settings_in(name, text_of(file.old)) or {}
    after = settings_in(name, text_of(file.new)) or {}
    return before != after
