"""Measuring the commits of a first-parent line that the cache does not have yet."""

from collections.abc import Sequence
from itertools import chain

from reviewer.baseline.cache import SampleCache
from reviewer.baseline.samples import Sample, Size
from reviewer.cores import spread
from reviewer.git.change import ChangedFile, differences, fetch_blobs
from reviewer.git.history import Step
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot
from reviewer.languages.table import family_of_path
from reviewer.limits import ChangeTooLarge
from reviewer.measurement.changes import read_change
from reviewer.measurement.measure import compare_files
from reviewer.measurement.names import path_role
from reviewer.measurement.roles import assign_roles
from reviewer.model.outline import METRIC_VERSION, digest
from reviewer.progress import Progress
from reviewer.settings import Settings
from reviewer.units.comparison import Comparison

FETCH_BATCH = 250
_FILES_WORTH_A_PROCESS = 100


class PastSizes:
    def __init__(
        self,
        repository: Repository,
        line: Sequence[Step],
        family: str,
        settings: Settings,
        progress: Progress,
    ) -> None:
        self._repository, self._line, self._family = repository, line, family
        self._settings, self._progress = settings, progress
        self.cache, self.newly_measured = SampleCache(repository), 0

    def at(self, position: int, wanted: int) -> Sample | None:
        """`wanted` is how many changes of the implementation are still to be found, from here on."""
        key = self._key(position)
        if key not in self.cache:
            self._measure_from(position, wanted)
        return self.cache[key]

    def _measure_from(self, start: int, wanted: int) -> None:
        is_partial, end = self._repository.is_partial, len(self._line) - 1
        likely = self._likely_files(
            range(start, min(end, start + FETCH_BATCH) if is_partial else end), wanted
        )
        if is_partial:
            prefetch(self._repository, [step.id for step in self._line[start : max(likely) + 2]])

        def measure(position: int) -> Sample | None:
            step = self._line[position]
            return measure_commit(self._repository, step.parents[0], step.id, self._family, self._settings)

        def keep(position: int, sample: Sample | None) -> None:
            self.cache[self._key(position)] = sample
            self.newly_measured += 1
            self._progress(f"Measuring {self._family} history", self.newly_measured, total)

        total = self.newly_measured + len(likely)
        spread(measure, list(likely), [files / _FILES_WORTH_A_PROCESS for files in likely.values()], keep)

    def _likely_files(self, positions: range, wanted: int) -> dict[int, int]:
        """The commits to measure, each with a guess at its implementation files. It only plans the work."""
        likely: dict[int, int] = {}
        for position in positions:
            key = self._key(position)
            if key in self.cache:
                sample = self.cache[key]
                wanted -= bool(sample and sample.files)
            else:
                new, old = (Snapshot(self._repository, s.tree) for s in self._line[position : position + 2])
                paths = [file.path for file in differences(old, new) if _belongs(file, self._family)]
                likely[position] = sum(path_role(path) == "implementation" for path in paths)
                wanted -= bool(likely[position])
            if not wanted:
                break
        return likely

    def _key(self, position: int) -> bytes:
        new, old = self._line[position : position + 2]
        return digest([str(METRIC_VERSION), self._family, repr(self._settings.roles), old.tree, new.tree])


def measure_commit(
    repository: Repository,
    parent: str,
    commit: str,
    family: str,
    settings: Settings,
    *,
    whole_files: bool = False,
) -> Sample | None:
    """None if some of it cannot be measured."""
    try:
        change = read_change(repository, parent, commit, only=lambda file: _belongs(file, family))
    except ChangeTooLarge:
        return None
    roles = assign_roles(change, settings.roles)
    counted = [file for file in change.files if roles[file.path] == "implementation"]
    sizes = []
    for found in compare_files(counted, roles, whole_files=whole_files).values():
        if not isinstance(found, Comparison):
            return None
        if found.edits.churn:
            sizes.append(Size(found.edits.added - found.edits.deleted, found.edits.churn, found.review_churn))
    return Sample(tuple(sizes))


def prefetch(repository: Repository, line: Sequence[str]) -> None:
    """One request for many commits' files, in place of one for each."""
    snapshots = [Snapshot(repository, oid) for oid in line]
    fetch_blobs(repository, chain.from_iterable(map(differences, snapshots[1:], snapshots)))


def _belongs(file: ChangedFile, family: str) -> bool:
    return family_of_path(file.path) == family
