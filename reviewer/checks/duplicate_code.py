"""A new copy of a function, or of a long block, that is still there."""

from collections.abc import Iterator

from reviewer.checks.changed_code import edited_files, unread_code
from reviewer.checks.copies.blocks import Anchor, anchors_in, copied_blocks
from reviewer.checks.copies.copy import Copy
from reviewer.checks.copies.functions import copied_functions, new_functions
from reviewer.checks.copies.nearby import MAX_NEARBY_FILES, nearby_implementation
from reviewer.matching import grouped
from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.model.results import Incomplete
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

MAX_FUNCTIONS = 300
MAX_ANCHORS = 1000
_MAX_FILES_APART = 2
_WHAT = "looking for copied code"


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    files = edited_files(reading, "implementation")
    yield from unread_code(files)
    for family in grouped(files, lambda file: file.family):
        yield from _check_family(reading, family)


def _check_family(reading: Reading, files: list[SourceFile]) -> Iterator[Hit | Incomplete]:
    functions = new_functions(reading, files)
    anchors: list[Anchor] = []
    for file in files:
        anchors += anchors_in(file)
    if not functions and not anchors:
        return

    left_out = {function.file.path for function in functions[MAX_FUNCTIONS:]}
    left_out.update(anchor.file.path for anchor in anchors[MAX_ANCHORS:])
    if left_out:
        why = "the change adds too much code to search for all of it"
        yield Incomplete(what=_WHAT, why=why, paths=tuple(sorted(left_out)))
    nearby = nearby_implementation(reading, files)
    if not nearby.is_everything:
        yield Incomplete(
            what=_WHAT, why=f"only the {MAX_NEARBY_FILES} files nearest to the change were searched"
        )

    copies = list(copied_functions(functions[:MAX_FUNCTIONS], nearby.versions))
    copies += list(copied_blocks(reading, anchors[:MAX_ANCHORS], nearby.versions, known=copies))
    # The longest copy speaks for its group.
    copies.sort(key=lambda copy: -len(copy.lines))
    is_widespread = len({copy.path for copy in copies}) > _MAX_FILES_APART
    for copy in copies:
        yield _hit(copy, WHOLE_CHANGE if is_widespread else None)


def _hit(copy: Copy, group: str | None) -> Hit:
    return Hit(
        check="duplicate-code",
        severity=copy.severity,
        path=copy.path,
        line=copy.lines[0],
        title="Copied code",
        message=copy.message,
        group=group,
        key=(copy.path,),
        member_key=copy.key,
    )
