"""One changed file, as text."""

from functools import cached_property

from reviewer.git.change import ChangedFile
from reviewer.git.snapshot import Blob
from reviewer.limits import MAX_FILE_BYTES
from reviewer.results import Role
from reviewer.units.comparison import Comparison
from reviewer.units.languages import language_of
from reviewer.units.unmeasurable import Unmeasurable


class Source:
    def __init__(self, file: ChangedFile, role: Role, compared: Comparison | Unmeasurable | None) -> None:
        self.changed, self.role = file, role
        self.path, self.old_path, self.status = file.path, file.old_path or file.path, file.status
        language = language_of(file.path)
        self.language = language.name if language else None
        self.comparison = compared if isinstance(compared, Comparison) else None
        self.unmeasurable = compared if isinstance(compared, Unmeasurable) else None

    @property
    def is_handwritten(self) -> bool:
        return self.role not in ("generated", "vendored")

    @cached_property
    def old_text(self) -> str:
        return text_of(self.changed.old)

    @cached_property
    def new_text(self) -> str:
        return text_of(self.changed.new)

    @cached_property
    def new_lines(self) -> list[str]:
        """Line n is at index n − 1. `splitlines` would break at form feeds too."""
        return self.new_text.split("\n")

    @cached_property
    def added_lines(self) -> set[int]:
        readable = all(blob.size <= MAX_FILE_BYTES for blob in (self.changed.old, self.changed.new) if blob)
        return self.changed.added_lines() if readable else set()


def text_of(blob: Blob | None) -> str:
    """Empty for a file that is absent or too large."""
    if blob is None or blob.size > MAX_FILE_BYTES:
        return ""
    return blob.data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
