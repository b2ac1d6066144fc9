"""One changed file: its role, its two versions, and how their units compare."""

from functools import cached_property

from reviewer.git.change import ChangedFile
from reviewer.limits import MAX_FILE_BYTES
from reviewer.model.results import Role
from reviewer.model.unmeasurable import Unmeasurable
from reviewer.reading.language import Language
from reviewer.reading.version import Version
from reviewer.units.comparison import Comparison


class SourceFile:
    def __init__(
        self,
        file: ChangedFile,
        role: Role,
        language: Language | None,
        compared: Comparison | Unmeasurable | None,
    ) -> None:
        self.changed = file
        self.path = file.path
        self.old_path = file.old_path or file.path
        self.status = file.status
        self.role = role
        self.language = language
        self.comparison = compared if isinstance(compared, Comparison) else None
        self.unmeasurable = compared if isinstance(compared, Unmeasurable) else None

        unchanged = self.comparison.unchanged if self.comparison else []
        old_unchanged = sorted((old for old, _ in unchanged), key=lambda definition: definition.position)
        new_unchanged = [new for _, new in unchanged]
        self.old = Version(self.old_path, file.old, language, old_unchanged)
        self.new = Version(self.path, file.new, language, new_unchanged)

    @property
    def family(self) -> str | None:
        return self.language.family if self.language else None

    @property
    def is_handwritten(self) -> bool:
        return self.role not in ("generated", "vendored")

    @cached_property
    def added_lines(self) -> set[int]:
        for blob in (self.changed.old, self.changed.new):
            if blob and blob.size > MAX_FILE_BYTES:
                return set()
        return self.changed.added_lines()
