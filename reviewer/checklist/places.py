"""Where to start reading each changed definition, and which edits only repeat another."""

from collections import Counter
from collections.abc import Hashable, Sequence

from reviewer.checklist.reading_order import Ranked
from reviewer.matching import grouped
from reviewer.model.outline import MODULE, Definition, owners_by_line
from reviewer.model.results import DefinitionChange
from reviewer.prose import count
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

# An edit that stands in this many files is mechanical, and reading one is reading all.
_FILES_OF_A_REPEAT = 3


def placed(ranked: Sequence[Ranked], reading: Reading) -> list[Ranked]:
    """Point each entry at its first changed line of code, and keep one entry for a repeated edit."""
    edits = {file.path: _FileEdits(file) for file in reading.checked("implementation")}

    def edit_of(entry: Ranked) -> Hashable:
        file = edits.get(entry.file.path)
        units = file and file.changed_units(entry.definition)
        return units or _place_of(entry)

    # By `_place_of`: hashing an entry would go through every definition of its file.
    reasons = {}
    for alike in grouped(ranked, edit_of):
        first, *others = alike
        if len({entry.file.path for entry in alike}) >= _FILES_OF_A_REPEAT:
            repeats = f"the same edit is in {count(len(others), 'other place')}"
            reasons[_place_of(first)] = f"{first.reason}; {repeats}"
        else:
            reasons.update({_place_of(entry): entry.reason for entry in alike})

    kept = []
    for entry in ranked:
        reason = reasons.get(_place_of(entry))
        if reason is None:
            continue
        file = edits.get(entry.file.path)
        line = file.first_changed_line(entry.definition) if file else entry.line
        kept.append(entry._replace(reason=reason, line=line))
    return kept


def _place_of(entry: Ranked) -> tuple[str, DefinitionChange]:
    return entry.file.path, entry.definition


class _FileEdits:
    def __init__(self, file: SourceFile) -> None:
        assert file.comparison
        self._file = file
        self._owners = owners_by_line(file.comparison.new, file.comparison.new_owners)
        self._old_versions = {new: old for old, new in file.comparison.modified}
        self._deletions = file.changed.deletion_lines()

    def changed_units(self, definition: DefinitionChange) -> Hashable | None:
        """Return the units that an edit adds and those that it removes, in no order."""
        new = self._owners.get(definition.line)
        if definition.status != "modified" or new is None or new not in self._old_versions:
            return None
        before = Counter(self._old_versions[new].units)
        after = Counter(new.units)
        if before == after:
            return None
        return frozenset((after - before).items()), frozenset((before - after).items())

    def first_changed_line(self, definition: DefinitionChange) -> int:
        if definition.status != "modified":
            return definition.line
        lines = range(definition.line, definition.end_line + 1)
        added = [line for line in lines if line in self._file.added_lines and self._owns(definition, line)]
        if definition.name == MODULE:
            # An import only serves the code that follows.
            added.sort(key=lambda line: self._is_import(self._owners[line], line))
        first_code = next(filter(self._holds_code, added), None)
        if first_code:
            return first_code
        deletions = [line for line in self._deletions if definition.line < line <= definition.end_line + 1]
        return min(*deletions, definition.end_line) if deletions else definition.line

    def _owns(self, definition: DefinitionChange, line: int) -> bool:
        return line in self._owners and self._owners[line].name == definition.name

    def _is_import(self, module: Definition, line: int) -> bool:
        for part, offset in module.parts:
            if part.line <= line - offset <= part.end_line:
                return any(unit.lower().startswith("import") for unit in part.units[:1])
        return False

    def _holds_code(self, line: int) -> bool:
        version = self._file.new
        if not "".join(version.lines[line - 1 : line]).strip():
            return False
        remark = version.code.remark_at(line)
        return remark is None or bool(remark.code_before)
