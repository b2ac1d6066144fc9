"""A change of the project's version, which its installed metadata cannot follow."""

import re

from reviewer.prose import code
from reviewer.reading.reading import Reading

_VERSION = re.compile(r"""^(?:__version__|version) *= *["']?(\d[\w.+!-]*)""", re.MULTILINE)
_READS_METADATA = ("importlib.metadata", "importlib_metadata", "from importlib import metadata")


def version_remedy(reading: Reading, cause: str) -> str | None:
    """Say what to do about a failure that compares the version of the install with the new one."""
    if reading.settings.setup_command:
        return None
    in_cause = set(re.findall(r"\d[\w.+!-]*\w", cause))
    for file in reading.files:
        old = _VERSION.search(file.old.text)
        new = _VERSION.search(file.new.text)
        if not old or not new or old[1] == new[1] or not {old[1], new[1]} <= in_cause:
            continue
        if reading.head_files_holding(_READS_METADATA, "*.py"):
            setting = code('setup_command = "pip install --no-deps -e ."')
            return (
                f"the installed metadata may still have version {code(old[1])}; add {setting} to the settings"
            )
    return None
