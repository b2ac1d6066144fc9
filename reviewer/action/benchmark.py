"""The Action's benchmark baseline. It comes from the base branch's tip, which the change cannot alter."""

from reviewer.baseline.benchmark import committed_benchmark
from reviewer.bench.attempts import Attempt
from reviewer.errors import ReviewerError
from reviewer.git.fetch import fetch_commits, remote_branches
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot
from reviewer.prose import code


def benchmark_on(repository: Repository, branch: str, path: str) -> list[Attempt]:
    tip = (remote_branches(repository, [branch]) or {}).get(branch)
    if tip is None:
        raise ReviewerError(f"The base branch {code(branch)} could not be read. Run the job again.")
    fetch_commits(repository, [tip])
    return committed_benchmark(Snapshot(repository, tip), path)
