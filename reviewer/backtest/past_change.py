"""One commit of the main line, measured as a review would have measured it."""

from dataclasses import replace
from typing import NamedTuple

from reviewer.git.change import Change
from reviewer.git.history import Commit
from reviewer.git.repository import Repository
from reviewer.languages.table import language_of
from reviewer.measurement.changes import read_change
from reviewer.measurement.measure import compare_files, summarize
from reviewer.measurement.roles import assign_roles
from reviewer.model.outline import owners_by_line
from reviewer.model.results import DefinitionChange, Measurement
from reviewer.settings import Settings
from reviewer.units.comparison import Comparison

# A file's path, and a changed definition in it.
Place = tuple[str, DefinitionChange]


class PastChange(NamedTuple):
    commit: Commit
    change: Change
    comparisons: dict[str, Comparison]
    measurement: Measurement


def read_past_change(repository: Repository, commit: Commit, settings: Settings) -> PastChange:
    """Implementation files only: no other is flagged or ranked."""
    change = read_change(repository, commit.parents[0], commit.id)
    change = replace(change, files=tuple(file for file in change.files if language_of(file.path)))
    roles = assign_roles(change, settings.roles)
    change = replace(change, files=tuple(f for f in change.files if roles[f.path] == "implementation"))
    compared = compare_files(change.files, roles)
    comparisons = {path: found for path, found in compared.items() if isinstance(found, Comparison)}
    return PastChange(commit, change, comparisons, summarize(change, roles, compared))


def written_lines(past: PastChange) -> dict[tuple[str, int], Place]:
    """The changed definition that each added line belongs to."""
    written = {}
    for file, described in zip(past.change.files, past.measurement.files, strict=True):
        if not (comparison := past.comparisons.get(file.path)):
            continue
        owners = owners_by_line(comparison.new, comparison.new_owners)
        added = file.added_lines() & owners.keys()
        for definition in described.definitions:
            if definition.status in ("added", "modified"):
                for line in added.intersection(range(definition.line, definition.end_line + 1)):
                    if owners[line].name == definition.name:
                        written[file.path, line] = (file.path, definition)
    return written
