"""A change's units, by file and in total."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from reviewer.cores import spread
from reviewer.git.change import Change, ChangedFile
from reviewer.git.fetch import NOT_FETCHED
from reviewer.git.snapshot import Blob
from reviewer.languages.table import family_of, family_of_path, is_source, language_of
from reviewer.limits import MAX_FILE_BYTES
from reviewer.measurement.changes import source_bytes
from reviewer.measurement.kept_pieces import KeptPieces
from reviewer.measurement.names import is_migration
from reviewer.model.outline import Outline, branches_of
from reviewer.model.results import FileChange, Measurement, Role
from reviewer.model.unmeasurable import TOO_LARGE, UNKNOWN_SYNTAX, UNSUPPORTED, Unmeasurable
from reviewer.reading.pieces import noting_pieces
from reviewer.units.align import count_edits
from reviewer.units.comparison import Comparison, link_moves
from reviewer.units.definitions import changed_definitions
from reviewer.units.totals import totals_by_family

_BYTES_WORTH_A_PROCESS = 50_000
_MAX_LATEST = 300
_latest: dict[str, tuple[object, Outline]] = {}


def measure_change(change: Change, roles: Mapping[str, Role], *, whole_files: bool = False) -> Measurement:
    """Count a change's units. With `whole_files`, take the plain path that the fast one is tested against."""
    return summarize(change, roles, compare_files(change.files, roles, whole_files=whole_files))


def summarize(
    change: Change, roles: Mapping[str, Role], compared: Mapping[str, Comparison | Unmeasurable]
) -> Measurement:
    """Turn the comparisons into counts, by file and in total."""
    files = tuple(_describe(file, roles[file.path], compared.get(file.path)) for file in change.files)
    approximate = []
    for path, found in compared.items():
        if isinstance(found, Comparison) and not found.edits.exact:
            approximate.append(path)
    return Measurement(
        base_commit=change.base_commit,
        head_commit=change.head_commit,
        totals=totals_by_family(files, family_of),
        files=files,
        approximate_files=tuple(approximate),
        uncommitted=change.uncommitted,
    )


def compare_files(
    files: Iterable[ChangedFile],
    roles: Mapping[str, Role],
    *,
    whole_files: bool = False,
    kept: KeptPieces | None = None,
) -> dict[str, Comparison | Unmeasurable]:
    """Compare each source file with its old self, and find the moves between them."""
    compared: dict[str, Comparison | Unmeasurable] = {}
    # Code that leaves the tests for the implementation is new to it, so moves stay within a role.
    groups = defaultdict(list)
    sources = [file for file in files if is_source(file.path) and (file.old or file.new)]
    weights = []
    for file in sources:
        is_mostly_read = kept is not None and kept.recall(file)
        weights.append(0 if whole_files or is_mostly_read else source_bytes(file) / _BYTES_WORTH_A_PROCESS)
    outlines = spread(lambda file: _outlines(file, whole_files, kept), sources, weights)
    for file, found in zip(sources, outlines, strict=True):
        if isinstance(found, Unmeasurable):
            compared[file.path] = found
            continue
        comparison = Comparison(file.path, *found)
        compared[file.path] = comparison
        groups[family_of_path(file.path), roles[file.path]].append(comparison)
    for group in groups.values():
        link_moves(group)
    return compared


def _outlines(
    file: ChangedFile, whole_files: bool, kept: KeptPieces | None
) -> tuple[Outline, Outline] | Unmeasurable:
    if language_of(file.path) is None:
        return Unmeasurable(UNSUPPORTED)
    try:
        new = _outline(file.new, file.path, whole_files)
        with noting_pieces() as pieces_of_base:
            old = _outline_of_base(file, whole_files)
        if kept:
            kept.remember(file, pieces_of_base)
    except Unmeasurable as error:
        return error.with_traceback(None)
    if _unread_code(old) != _unread_code(new):
        return Unmeasurable(UNKNOWN_SYNTAX)
    return old, new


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
    lines_added, lines_deleted = file.line_counts() or (None, None)
    described = FileChange(
        path=file.path,
        old_path=file.old_path,
        status=file.status,
        language=language.name if language else None,
        role=role,
        migration=role == "generated" and is_migration(file.path),
        lines_added=lines_added,
        lines_deleted=lines_deleted,
    )
    if found is None:
        return described if file.is_available else replace(described, unmeasured=NOT_FETCHED)
    if isinstance(found, Unmeasurable):
        return replace(described, unmeasured=found.reason)
    old_units, new_units = found.changed_units
    structural_edits = count_edits(_kinds(old_units), _kinds(new_units))
    return replace(
        described,
        cosmetic=bool(file.old and file.new and found.same_tree),
        units_added=found.edits.added,
        units_deleted=found.edits.deleted,
        net_units=found.edits.added - found.edits.deleted,
        churn=found.edits.churn,
        review_churn=found.review_churn,
        structural_churn=min(structural_edits.churn, found.edits.churn),
        complexity_delta=branches_of(found.new) - branches_of(found.old),
        definitions=changed_definitions(found),
    )


def _kinds(units: Iterable[str]) -> list[str]:
    """Strip units of their names and values."""
    return [unit.partition(" ")[0] for unit in units]
