"""A comparison's changed definitions, as they are reported."""

from reviewer.model.outline import MODULE, Definition, Outline, branches_of, fingerprint, trees_of
from reviewer.model.results import DefinitionChange, DefinitionStatus
from reviewer.units.align import count_edits
from reviewer.units.comparison import Comparison


def changed_definitions(comparison: Comparison) -> tuple[DefinitionChange, ...]:
    edited = set(comparison.modified)
    changes = [
        *(_describe("modified", old, new) for old, new in comparison.modified),
        *(_describe("added", None, new) for new in comparison.added),
        *(_describe("deleted", old, None) for old in comparison.deleted),
        *(_describe("moved", *pair) for pair in comparison.reordered if pair not in edited),
        *(_describe("moved", old, new, moved_from=path) for new, (path, old) in comparison.moved_in.items()),
        *(
            _describe("moved", old, old, moved_to=path)
            for old, (path, _) in comparison.moved_out.items()
            if path != comparison.path
        ),
    ]
    return tuple(sorted(changes, key=lambda change: (change.line, change.name)))


def _describe(
    status: DefinitionStatus,
    old: Definition | None,
    new: Definition | None,
    *,
    moved_from: str | None = None,
    moved_to: str | None = None,
) -> DefinitionChange:
    shown = new or old
    assert shown is not None
    edits = count_edits(old.units if old else [], new.units if new else [])
    parts = _changed_parts(old, new) if old and new and status == "modified" else shown.parts
    # A class's footer stands on its header's line, so neither end is simply first or last.
    line = min(part.line + offset for part, offset in (parts if shown.name == MODULE else shown.parts))
    return DefinitionChange(
        name=shown.name,
        status=status,
        line=line,
        end_line=max(part.end_line + offset for part, offset in parts),
        units_added=edits.added,
        units_deleted=edits.deleted,
        branches=branches_of(parts),
        moved_from=moved_from,
        moved_to=moved_to,
        fingerprint=fingerprint(shown.tree.hex(), "kept" if new else "gone"),
    )


def _changed_parts(old: Definition, new: Definition) -> Outline:
    before = set(trees_of(old.parts))
    return [placed for placed in new.parts if placed[0].tree not in before] or new.parts[:1]
