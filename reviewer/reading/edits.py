"""The definitions that a change touched, each paired with what it was before."""

from typing import NamedTuple

from rapidfuzz.distance import Indel

from reviewer.model.outline import MODULE, Definition
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

# The share of units that a function keeps, when we say that it was renamed or moved, and edited.
_SAME_NAME_LIKENESS = 0.5
_OTHER_NAME_LIKENESS = 0.75
_MAX_LIKENESS_TRIALS = 100_000


class Placed(NamedTuple):
    file: SourceFile
    definition: Definition


class DefinitionEdit(NamedTuple):
    """`old` is None for what is new, and `new` for what is gone. What only moved is no edit."""

    old: Placed | None
    new: Placed | None


class _Candidate(NamedTuple):
    placed: Placed
    name: str
    units: list[str]


def definition_edits(reading: Reading) -> list[DefinitionEdit]:
    """List the edits in checked files. Ask with `reading.once`.

    A function that was renamed or went to another file, and is still much alike, is one edit.
    """
    edits = []
    gone = []
    arrived = []
    for file in reading.checked_files:
        assert file.comparison
        for before, after in file.comparison.modified:
            edits.append(DefinitionEdit(Placed(file, before), Placed(file, after)))
        gone += [Placed(file, definition) for definition in file.comparison.deleted]
        arrived += [Placed(file, definition) for definition in file.comparison.added]

    paired: set[Placed] = set()
    for old, new in _alike_functions(gone, arrived):
        if old not in paired and new not in paired:
            paired.update((old, new))
            edits.append(DefinitionEdit(old, new))
    edits += [DefinitionEdit(None, new) for new in arrived if new not in paired]
    edits += [DefinitionEdit(old, None) for old in gone if old not in paired]
    return edits


def _alike_functions(gone: list[Placed], arrived: list[Placed]) -> list[tuple[Placed, Placed]]:
    """List pairs that may be one function, the likeliest first."""
    olds = _functions_among(gone)
    news = _functions_among(arrived)
    by_name_alone = len(olds) * len(news) > _MAX_LIKENESS_TRIALS
    scores = {}
    for old in olds:
        for new in news:
            if by_name_alone and old.name != new.name:
                continue
            score = _likeness(old, new)
            if score:
                scores[old.placed, new.placed] = score
    return sorted(scores, key=lambda pair: -scores[pair])


def _functions_among(definitions: list[Placed]) -> list[_Candidate]:
    functions = []
    for placed in definitions:
        definition = placed.definition
        # A class has a part for its start and another for its end.
        if definition.name != MODULE and len(definition.parts) == 1:
            functions.append(_Candidate(placed, definition.name.rpartition(".")[2], definition.units))
    return functions


def _likeness(old: _Candidate, new: _Candidate) -> float:
    """Score a pair, or return 0. Keeping the name outweighs any share of units."""
    old_file = old.placed.file
    new_file = new.placed.file
    if old_file.role != new_file.role or old_file.family != new_file.family:
        return 0
    if old.name != new.name:
        return Indel.normalized_similarity(old.units, new.units, score_cutoff=_OTHER_NAME_LIKENESS)
    share = Indel.normalized_similarity(old.units, new.units, score_cutoff=_SAME_NAME_LIKENESS)
    return 1 + share if share else 0
