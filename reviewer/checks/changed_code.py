"""What the checks over code records share: which files they read, and what they could not read."""

from collections.abc import Iterable, Iterator

from reviewer.model.code_records import Remark
from reviewer.model.outline import MODULE
from reviewer.model.results import Incomplete, Role
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.reading.version import Version

_BUNDLE_LINE_LENGTH = 1000
_BUNDLE_STATEMENTS = 100


def edited_files(reading: Reading, *roles: Role) -> list[SourceFile]:
    """Return the checked files of these roles that are more than reformatted, but no sample or bundle."""
    files = []
    for file in reading.checked(*roles):
        assert file.comparison
        if file.comparison.same_tree or reading.roles.is_sample(file.path):
            continue
        if not is_bundle(file.new):
            files.append(file)
    return files


def is_bundle(version: Version) -> bool:
    """Whether a file is minified build output: most of its statements stand in a few very long lines."""
    if version.text.count(";") + version.text.count("}") <= version.text.count("\n"):
        return False
    long_lines = [line for line in version.lines if len(line) > _BUNDLE_LINE_LENGTH]
    statement_ends = sum(line.count(";") + line.count("}") for line in long_lines)
    return statement_ends > len(version.lines) + _BUNDLE_STATEMENTS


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
