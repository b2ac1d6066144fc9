"""`reviewer baseline`"""

from pathlib import Path

import click

from reviewer.baseline.distribution import HistoryReport, describe
from reviewer.baseline.history import build_history
from reviewer.cli import options
from reviewer.cli.console import emit, progress_display
from reviewer.git.repository import Repository
from reviewer.git.revisions import default_branch, resolve
from reviewer.git.snapshot import Snapshot
from reviewer.languages.table import LANGUAGES, family_of_path
from reviewer.measurement.names import path_role
from reviewer.report import distribution, json
from reviewer.settings import Settings, local_settings


@click.command("baseline")
@options.repo
@click.option("--base", metavar="REV", help="Whose history to measure. Default: the default branch.")
@options.formats()
@options.output
def command(repo: Path | None, base: str | None, output_format: str, output: Path | None) -> None:
    """Build or refresh the history baseline, and show what is usual here.

    \b
    Example:
      reviewer baseline --base origin/main
    """
    repository = Repository.open(repo)
    tip = resolve(repository, base or default_branch(repository), "--base")
    tree = Snapshot(repository, tip)
    settings = local_settings(tree)
    with progress_display() as progress:
        found = [
            describe(build_history(repository, tip, family, settings, progress), settings.outlier_percentile)
            for family in _families_in(tree, settings)
        ]
    report = HistoryReport(
        base_commit=tip, baselines=tuple([one for one in found if one.samples] or found[:1])
    )
    emit(json.render(report) if output_format == "json" else distribution.render(report), output)


def _families_in(tree: Snapshot, settings: Settings) -> list[str]:
    """List the families with implementation here.

    Finding that a language has no history would take a walk through all of it.
    """
    known = list(dict.fromkeys(language.family for language in LANGUAGES))
    present = set()
    for path, _ in tree.blobs():
        if "implementation" in settings.roles or path_role(path) == "implementation":
            present.add(family_of_path(path))
    return [family for family in known if family in present] or known[:1]
