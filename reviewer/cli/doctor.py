"""`reviewer doctor`"""

import sys
from pathlib import Path

import click

from reviewer.cli import options
from reviewer.cli.console import emit, progress_display
from reviewer.doctor.examine import diagnose
from reviewer.errors import EXIT_USER
from reviewer.git.repository import Repository
from reviewer.git.revisions import default_branch, resolve
from reviewer.git.snapshot import Snapshot
from reviewer.report import doctor_text
from reviewer.settings import local_settings


@click.command("doctor")
@options.repo
@click.option("--base", metavar="REV", help="The commit to test. Default: the default branch.")
@options.python
@options.test_command
@options.test_timeout
def command(
    repo: Path | None,
    base: str | None,
    python: str | None,
    test_command: str | None,
    test_timeout: float | None,
) -> None:
    """Run the default branch's tests as a review would, and say which settings they need.

    The exit code is 0 if they pass, and 2 if not.

    \b
    Example:
      reviewer doctor
    """
    repository = Repository.open(repo)
    base = base or default_branch(repository)
    commit = resolve(repository, base, "--base")
    settings = local_settings(Snapshot(repository, commit)).with_flags(test_command, test_timeout)
    with progress_display() as progress:
        diagnosis = diagnose(repository, commit, settings, python, progress)
    emit(doctor_text.render(diagnosis, repository.branch_name(base) or base), None)
    if not diagnosis.passes:
        sys.exit(EXIT_USER)
