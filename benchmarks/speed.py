"""Time reviewer beside ImpactGate, its own plain path, and Python's start. Deletes each clone's cache.

python -m benchmarks.speed --peer PATH/TO/impact-gate PATH [PATH...]
"""

import shutil
import sys
import tempfile
import time
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import click

from benchmarks.timing import REVIEWER, STATIC_REVIEW, Cost, cold, cost, medians
from reviewer.baseline.history import MAX_CHANGES, MAX_COMMITS
from reviewer.baseline.past_sizes import measure_commit
from reviewer.git.history import first_parent_line
from reviewer.git.repository import Repository
from reviewer.measurement.changes import read_change
from reviewer.settings import Settings
from reviewer.startup import own_process

SMALL_CHANGES = 15
WITHOUT_TY = 'checks = {bad-reference = "off", bad-call = "off"}'


def plain_baseline_seconds(repository: Repository) -> float:
    started = time.monotonic()
    samples = (
        measure_commit(repository, parent, commit, "python", Settings(), whole_files=True)
        for commit, parent in pairwise(first_parent_line(repository, "HEAD", MAX_COMMITS + 1))
    )
    list(islice((sample for sample in samples if sample and sample.files), MAX_CHANGES))
    return time.monotonic() - started


def time_baseline(folder: Path, peer: Path) -> None:
    ours = [cold([*REVIEWER, "baseline", "--base=HEAD"], folder) for _ in range(3)]
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--base-ref=HEAD", "--max-commits=500", f"--baseline-file={scratch}/baseline.json"]
        theirs = cost([peer, "baseline", *options], folder)
    click.echo(f"  ImpactGate's baseline: {theirs}.")
    for one in ours:
        click.echo(f"  Ours, cold: {one}. ImpactGate takes {theirs.seconds / one.seconds:.1f}× as long.")


def time_plain_path(folder: Path) -> None:
    click.echo(f"  The baseline by the plain path: {plain_baseline_seconds(Repository.open(folder)):.1f} s.")


def time_review(folder: Path, peer: Path) -> None:
    review = [*STATIC_REVIEW, "--base=HEAD~7"]

    def without_ty() -> Cost:
        settings = folder / "reviewer.toml"
        with settings.open("x") as file:
            file.write(WITHOUT_TY)
        try:
            return cost(review, folder)
        finally:
            settings.unlink()

    def with_history_alone() -> Cost:
        for kept in folder.glob(".git/reviewer/*/"):
            shutil.rmtree(kept)
        return cost(review, folder)

    runs = {
        "with only history cached": with_history_alone,
        "with the base cached too": partial(cost, review, folder),
        "the same, without ty": without_ty,
    }
    cost(review, folder)
    score = partial(cost, [peer, "score", "--mode=range", "--base=HEAD~7"], folder)
    theirs, *ours = medians(score, *runs.values(), times=7)
    click.echo(f"  ImpactGate's score of the last 7 changes: {theirs}.")
    for name, one in zip(runs, ours, strict=True):
        ratio = theirs.seconds / one.seconds
        click.echo(f"  Our review, {name}: {one}. ImpactGate takes {ratio:.1f}× as long.")


def time_measure(folder: Path) -> None:
    repository, pairs = Repository.open(folder), []
    start = partial(cost, [sys.executable, "-c", "import pygit2, click"], folder)
    for head, base in pairwise(first_parent_line(repository, "HEAD", MAX_COMMITS)):
        files = read_change(repository, base, head).files
        if len(files) == 3 and any(file.path.endswith(".py") for file in files):
            measure = partial(cost, [*REVIEWER, "measure", f"--base={base}", f"--head={head}"], folder)
            pairs.append(medians(measure, start, times=5))
        if len(pairs) == SMALL_CHANGES:
            break
    pairs.sort(key=lambda pair: pair[0].seconds / pair[1].seconds)
    ratios, (ours, bare) = [a.seconds / b.seconds for a, b in pairs], pairs[len(pairs) // 2]
    click.echo(
        f"  measure, the median of the last {len(pairs)} changes of 3 files: {ours}. The imports: {bare}. "
        f"{ours.seconds / bare.seconds:.1f}× (from {ratios[0]:.1f}× to {ratios[-1]:.1f}×)."
    )


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--peer", required=True, type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(["review", "measure", "baseline", "plain"]))
def main(paths: tuple[Path, ...], peer: Path, only: tuple[str, ...]) -> None:
    own_process()
    parts = {
        "review": partial(time_review, peer=peer),
        "measure": time_measure,
        "baseline": partial(time_baseline, peer=peer),
        "plain": time_plain_path,
    }
    for folder in paths:
        click.echo(folder.name)
        for name in only or parts:
            parts[name](folder)


if __name__ == "__main__":
    main()
