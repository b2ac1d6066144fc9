"""What is usual in a repository: the sizes of its last changes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from reviewer.baseline.cache import SampleCache
from reviewer.baseline.samples import Population, Sample, Size
from reviewer.errors import ReviewerError
from reviewer.git.change import ChangedFile, differences, fetch_blobs, read_change
from reviewer.git.fetch import deepen, unshallow_command
from reviewer.git.history import Commit, first_parent_line, read_commit
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot
from reviewer.progress import Progress, silent
from reviewer.prose import code, count, listing
from reviewer.settings import Settings
from reviewer.units.comparison import Comparison
from reviewer.units.languages import language_of
from reviewer.units.measure import compare_files
from reviewer.units.outline import METRIC_VERSION, digest
from reviewer.units.roles import assign_roles

MAX_CHANGES = 500
MAX_COMMITS = 2000
SINGLE_COMMIT = "single commit"
FETCH_BATCH = 250
_SQUASHED = re.compile(r"\(#\d+\)\s*$")


class History(NamedTuple):
    population: Population
    mostly_single_commits: bool
    newly_measured: int


def build_history(
    repository: Repository, tip: str, family: str, settings: Settings, progress: Progress = silent
) -> History:
    line, notes = _reachable_line(repository, tip, progress)
    cache = SampleCache(repository)
    samples: list[Sample] = []
    kinds: Counter[str] = Counter()
    newly_measured = 0
    try:
        # The line's last commit is the root, a shallow clone's end, or one too many: never a change.
        for position, oid in enumerate(line[:-1]):
            commit = read_commit(repository, oid)
            key = _key(repository, commit, family, settings)
            if key not in cache:
                progress(f"Measuring {family} history", len(samples), min(MAX_CHANGES, len(line)))
                if newly_measured % FETCH_BATCH == 0 and repository.is_partial:
                    prefetch(repository, line[position : position + FETCH_BATCH + 1])
                cache[key] = measure_commit(repository, commit, family, settings)
                newly_measured += 1
            if (sample := cache[key]) and sample.files:
                samples.append(sample)
                kinds[_kind(commit)] += 1
                if len(samples) == MAX_CHANGES:
                    notes = ()
                    break
    except ReviewerError as error:
        # A partial clone whose remote is out of reach. The review can do with less history.
        if not repository.is_partial:
            raise
        notes = (*notes, f"History is cut short. {error}")
    finally:
        cache.save()
    description = count(len(samples), f"past {family} change")
    if samples:
        description += f" ({listing([count(number, kind) for kind, number in kinds.most_common()])})"
    population = Population(
        source="history", language=family, description=description, samples=tuple(samples), notes=notes
    )
    return History(population, kinds[SINGLE_COMMIT] > len(samples) / 2, newly_measured)


def measure_commit(
    repository: Repository, commit: Commit, family: str, settings: Settings, *, whole_files: bool = False
) -> Sample | None:
    """A commit against its first parent, or None if some of it cannot be measured."""
    change = read_change(repository, commit.parents[0], commit.id)
    change = replace(change, files=tuple(file for file in change.files if _belongs(file, family)))
    roles = assign_roles(change, settings.roles)
    counted = [file for file in change.files if roles[file.path] == "implementation"]
    sizes = []
    for found in compare_files(counted, roles, whole_files=whole_files).values():
        if not isinstance(found, Comparison):
            return None
        if found.edits.churn:
            sizes.append(Size(found.edits.added - found.edits.deleted, found.edits.churn, found.review_churn))
    return Sample(tuple(sizes))


def _reachable_line(
    repository: Repository, tip: str, progress: Progress
) -> tuple[list[str], tuple[str, ...]]:
    line = first_parent_line(repository, tip, MAX_COMMITS + 1)
    if len(line) > MAX_COMMITS or line[-1] not in repository.shallow_commits:
        return line, ()
    if not read_commit(repository, line[-1]).parents:
        return line, ()
    progress("Fetching history")
    if deepen(repository, MAX_COMMITS + 1 - len(line)):
        return first_parent_line(repository, tip, MAX_COMMITS + 1), ()
    remedy = code(unshallow_command(repository))
    return line, (f"This clone is shallow, and deepening it failed. For the whole baseline, run {remedy}.",)


def _key(repository: Repository, commit: Commit, family: str, settings: Settings) -> bytes:
    parent_tree = read_commit(repository, commit.parents[0]).tree
    return digest([str(METRIC_VERSION), family, repr(settings.roles), parent_tree, commit.tree])


def _kind(commit: Commit) -> str:
    if len(commit.parents) > 1:
        return "merge"
    return "squashed pull request" if _SQUASHED.search(commit.message.partition("\n")[0]) else SINGLE_COMMIT


def _belongs(file: ChangedFile, family: str) -> bool:
    language = language_of(file.path)
    return language is not None and language.family == family


def prefetch(repository: Repository, line: Sequence[str]) -> None:
    """One request for many commits' files, in place of one for each."""
    snapshots = [Snapshot(repository, oid) for oid in line]
    fetch_blobs(repository, chain.from_iterable(map(differences, snapshots[1:], snapshots)))
