"""From a change to its reading: roles first, then units."""

from reviewer.git.change import Change
from reviewer.languages.table import language_of
from reviewer.measurement.kept_pieces import KeptPieces
from reviewer.measurement.measure import compare_files, summarize
from reviewer.measurement.roles import ChangeRoles
from reviewer.model.results import Measurement
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile
from reviewer.settings import Settings


def read(change: Change, settings: Settings) -> Reading:
    roles = ChangeRoles(change, settings.roles)
    compared = compare_files(change.files, roles.of_changed_files, kept=KeptPieces(change.repository))
    files = []
    for file in change.files:
        files.append(SourceFile(file, roles.of(file.path), language_of(file.path), compared.get(file.path)))
    measurement = summarize(change, roles.of_changed_files, compared)
    return Reading(change, settings, roles, language_of, files, measurement)


def read_roles(change: Change, settings: Settings) -> Reading:
    """Read a change's roles alone, which is all that finding its suites takes."""
    roles = ChangeRoles(change, settings.roles)
    files = [SourceFile(file, roles.of(file.path), language_of(file.path), None) for file in change.files]
    measurement = Measurement(
        base_commit=change.base_commit, head_commit=change.head_commit, totals={}, files=()
    )
    return Reading(change, settings, roles, language_of, files, measurement)
