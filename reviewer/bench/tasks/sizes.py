"""How much code a solution took."""

from collections.abc import Collection, Iterable

from reviewer.bench.attempts import Units
from reviewer.git.change import ChangedFile
from reviewer.languages.table import language_of
from reviewer.measurement.measure import compare_files
from reviewer.measurement.names import path_role
from reviewer.units.comparison import Comparison


def sizes_of(
    files: Iterable[ChangedFile], family: str, solution_files: Collection[str]
) -> tuple[Units, ...] | None:
    """For each implementation file of that language. None if one cannot be measured."""
    counted = {
        file.path: file
        for file in files
        if (language := language_of(file.path))
        and language.family == family
        and (file.path in solution_files or path_role(file.path) == "implementation")
    }
    compared = compare_files(counted.values(), dict.fromkeys(counted, "implementation")).values()
    measured = [each for each in compared if isinstance(each, Comparison)]
    if len(measured) < len(compared):
        return None
    return tuple(Units(each.edits.added, each.edits.deleted, each.review_churn) for each in measured)
