"""What is usual in a repository: the sizes of its last changes."""

import re
from collections import Counter
from typing import NamedTuple

from reviewer.baseline.past_sizes import PastSizes
from reviewer.baseline.samples import Population, Sample
from reviewer.errors import ReviewerError
from reviewer.git.fetch import deepen, unshallow_command
from reviewer.git.history import Step, first_parent_steps, read_commit
from reviewer.git.repository import Repository
from reviewer.progress import Progress, silent
from reviewer.prose import code, count, listing
from reviewer.settings import Settings

MAX_CHANGES = 500
MAX_COMMITS = 2000
SINGLE_COMMIT = "single commit"
_SQUASHED = re.compile(r"\(#\d+\)\s*$")


class History(NamedTuple):
    population: Population
    mostly_single_commits: bool
    newly_measured: int


def build_history(
    repository: Repository, tip: str, family: str, settings: Settings, progress: Progress = silent
) -> History:
    line, notes = _reachable_line(repository, tip, progress)
    sizes = PastSizes(repository, line, family, settings, progress)
    samples: list[Sample] = []
    kinds: Counter[str] = Counter()
    try:
        # The line's last commit is the root, a shallow clone's end, or one too many: never a change.
        for position, step in enumerate(line[:-1]):
            if (sample := sizes.at(position, wanted=MAX_CHANGES - len(samples))) and sample.files:
                samples.append(sample)
                kinds[_kind(step)] += 1
                if len(samples) == MAX_CHANGES:
                    notes = ()
                    break
    except ReviewerError as error:
        # A partial clone whose remote is out of reach. The review can do with less history.
        if not repository.is_partial:
            raise
        notes = (*notes, f"History is cut short. {error}")
    finally:
        sizes.cache.save()
    description = count(len(samples), f"past {family} change")
    if samples:
        description += f" ({listing([count(number, kind) for kind, number in kinds.most_common()])})"
    population = Population(
        source="history", language=family, description=description, samples=tuple(samples), notes=notes
    )
    return History(population, kinds[SINGLE_COMMIT] > len(samples) / 2, sizes.newly_measured)


def _reachable_line(
    repository: Repository, tip: str, progress: Progress
) -> tuple[list[Step], tuple[str, ...]]:
    line = first_parent_steps(repository, tip, MAX_COMMITS + 1)
    if len(line) > MAX_COMMITS or line[-1].id not in repository.shallow_commits:
        return line, ()
    if not read_commit(repository, line[-1].id).parents:
        return line, ()
    progress("Fetching history")
    if deepen(repository, MAX_COMMITS + 1 - len(line)):
        return first_parent_steps(repository, tip, MAX_COMMITS + 1), ()
    remedy = code(unshallow_command(repository))
    return line, (f"This clone is shallow, and deepening it failed. For the whole baseline, run {remedy}.",)


def _kind(step: Step) -> str:
    if len(step.parents) > 1:
        return "merge"
    return "squashed pull request" if _SQUASHED.search(step.subject) else SINGLE_COMMIT
