"""A change's units, by file and in total."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from reviewer.cores import spread
from reviewer.git.change import Change, ChangedFile
from reviewer.git.snapshot import Blob
from reviewer.languages.table import family_of, is_source, language_of
from reviewer.limits import MAX_FILE_BYTES
from reviewer.measurement.changes import source_bytes
from reviewer.measurement.names import is_migration
from reviewer.model.outline import Outline, branches_of
from reviewer.model.results import FileChange, Measurement, Role, Totals
from reviewer.model.unmeasurable import TOO_LARGE, UNKNOWN_SYNTAX, UNSUPPORTED, Unmeasurable
from reviewer.units.align import count_edits
from reviewer.units.comparison import Comparison, link_moves
from reviewer.units.definitions import changed_definitions

_BYTES_WORTH_A_PROCESS = 50_000
_MAX_LATEST = 300
_latest: dict[str, tuple[object, Outline]] = {}


def measure_change(change: Change, roles: Mapping[str, Role], *, whole_files: bool = False) -> Measurement:
    """With `whole_files`, take the plain path that the fast one is tested against."""
    return summarize(change, roles, compare_files(change.files, roles, whole_files=whole_files))


def summarize(
    change: Change, roles: Mapping[str, Role], compared: Mapping[str, Comparison | Unmeasurable]
) -> Measurement:
    files = tuple(_describe(file, roles[file.path], compared.get(file.path)) for file in change.files)
    return Measurement(
        base_commit=change.base_commit,
        head_commit=change.head_commit,
        totals=_totals(files),
        files=files,
        approximate_files=tuple(
            path
            for path, found in compared.items()
            if isinstance(found, Comparison) and not found.edits.exact
        ),
    )


def compare_files(
    files: Iterable[ChangedFile], roles: Mapping[str, Role], *, whole_files: bool = False
) -> dict[str, Comparison | Unmeasurable]:
    """Compare each source file with its old self, and find the moves between them."""
    compared: dict[str, Comparison | Unmeasurable] = {}
    # Code that leaves the tests for the implementation is new to it, so moves stay within a role.
    groups = defaultdict(list)
    sources = [file for file in files if is_source(file.path) and (file.old or file.new)]
    weights = [0 if whole_files else source_bytes(file) / _BYTES_WORTH_A_PROCESS for file in sources]
    outlines = spread(lambda file: _outlines(file, whole_files), sources, weights)
    for file, found in zip(sources, outlines, strict=True):
        if isinstance(found, Unmeasurable):
            compared[file.path] = found
        elif language := language_of(file.path):
            compared[file.path] = comparison = Comparison(file.path, *found)
            groups[language.family, roles[file.path]].append(comparison)
    for group in groups.values():
        link_moves(group)
    return compared


def _outlines(file: ChangedFile, whole_files: bool) -> tuple[Outline, Outline] | Unmeasurable:
    if language_of(file.path) is None:
        return Unmeasurable(UNSUPPORTED)
    try:
        new = _outline(file.new, file.path, whole_files)
        old = _outline_of_base(file, whole_files)
    except Unmeasurable as error:
        return error.with_traceback(None)
    return (old, new) if _unread_code(old) == _unread_code(new) else Unmeasurable(UNKNOWN_SYNTAX)


def _outline(blob: Blob | None, path: str, whole_files: bool) -> Outline:
    language = language_of(path)
    if blob is None or language is None:
        return []
    if blob.size > MAX_FILE_BYTES:
        raise Unmeasurable(TOO_LARGE, f"over {MAX_FILE_BYTES // 2**20} MiB")
    if whole_files:
        return language.outline(blob.data, path, whole=True)
    # In history, one change's old file is an earlier one's new file.
    oid, outline = _latest.get(path, (None, []))
    if oid != blob.oid:
        outline = language.outline(blob.data, path)
    if len(_latest) > _MAX_LATEST:
        _latest.clear()
    _latest[path] = (blob.oid, outline)
    return outline


def _unread_code(outline: Outline) -> list[bytes]:
    return [part.tree for part, _ in outline if part.unread]


def _outline_of_base(file: ChangedFile, whole_files: bool) -> Outline:
    try:
        return _outline(file.old, file.old_path or file.path, whole_files)
    except Unmeasurable as error:
        raise Unmeasurable(f"{error.reason} in the base commit") from error


def _describe(file: ChangedFile, role: Role, found: Comparison | Unmeasurable | None) -> FileChange:
    language = language_of(file.path) if found else None
    lines = file.line_counts()
    described = FileChange(
        path=file.path,
        old_path=file.old_path,
        status=file.status,
        language=language.name if language else None,
        role=role,
        migration=role == "generated" and is_migration(file.path),
        lines_added=lines[0] if lines else None,
        lines_deleted=lines[1] if lines else None,
    )
    if found is None:
        return described
    if isinstance(found, Unmeasurable):
        return replace(described, unmeasured=found.reason)
    old_kinds, new_kinds = ([unit.partition(" ")[0] for unit in side] for side in found.changed_units)
    return replace(
        described,
        cosmetic=bool(file.old and file.new and found.same_tree),
        units_added=found.edits.added,
        units_deleted=found.edits.deleted,
        net_units=found.edits.added - found.edits.deleted,
        churn=found.edits.churn,
        review_churn=found.review_churn,
        structural_churn=min(count_edits(old_kinds, new_kinds).churn, found.edits.churn),
        complexity_delta=branches_of(found.new) - branches_of(found.old),
        definitions=changed_definitions(found),
    )


def _totals(files: Iterable[FileChange]) -> dict[str, Totals]:
    by_family: dict[str, list[FileChange]] = {}
    for file in files:
        if family := family_of(file.language):
            by_family.setdefault(family, []).extend([file] if file.role == "implementation" else [])
    return {
        family: Totals(
            units_added=sum(file.units_added or 0 for file in counted),
            units_deleted=sum(file.units_deleted or 0 for file in counted),
            net_units=sum(file.net_units or 0 for file in counted),
            churn=sum(file.churn or 0 for file in counted),
            review_churn=sum(file.review_churn or 0 for file in counted),
            complete=not any(file.unmeasured for file in counted),
        )
        for family, counted in sorted(by_family.items())
    }
