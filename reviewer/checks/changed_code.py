"""What the checks over code records share: which files they read, and what they could not read."""

from collections.abc import Iterable, Iterator

from reviewer.model.code_records import Remark
from reviewer.model.outline import MODULE
from reviewer.model.results import Incomplete, Role
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile


def edited_files(reading: Reading, *roles: Role) -> list[SourceFile]:
    """Return the checked files of these roles that are more than reformatted, and are not samples."""
    files = []
    for file in reading.checked(*roles):
        assert file.comparison
        if not file.comparison.same_tree and not reading.roles.is_sample(file.path):
            files.append(file)
    return files


def unread_code(files: Iterable[SourceFile]) -> Iterator[Incomplete]:
    """Report added lines that the parser could not make out. The rest of such a file is checked."""
    for file in files:
        unread = file.new.code.unread_lines
        if unread and not unread.isdisjoint(file.added_lines):
            yield Incomplete(
                what="checking some added lines",
                why="the parser does not know their syntax",
                paths=(file.path,),
            )


def remarks_in(file: SourceFile, first_line: int, last_line: int) -> list[Remark]:
    remarks = map(file.new.code.remark_at, range(first_line, last_line + 1))
    return [remark for remark in remarks if remark]


def place_of(owner: str) -> str:
    return "the module's top level" if owner == MODULE else code(owner)
