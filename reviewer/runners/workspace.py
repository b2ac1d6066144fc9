"""A throwaway checkout of a commit, in which tests run."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from reviewer.git.checkout import check_out
from reviewer.git.entries import tree_entries, unavailable_files
from reviewer.git.repository import Repository
from reviewer.git.submodules import check_out_submodules
from reviewer.prose import code, listing
from reviewer.runners.process import Ended, run_limited, shell
from reviewer.runners.scratch import scratch_folder
from reviewer.runners.secrets import hide


@dataclass(frozen=True)
class Workspace:
    scratch: Path
    checkout: Path
    # Where commands start: the checkout, or one project in it.
    folder: Path
    environ: Mapping[str, str]
    # Where the checkout is not what a full build of the commit would be.
    notes: Sequence[str] = ()
    # Lists the files of the working copy, or of an installed copy, that any process so far loaded.
    leaked_modules: Callable[[], list[str]] = list
    # The commit's files that a partial clone lacks.
    unavailable: Sequence[str] = ()
    # Values from copied files, which no message may show.
    secrets: Sequence[str] = ()
    # What `setup_command` took. It counts against a run's time limit.
    setup_seconds: float = 0

    @property
    def log(self) -> Path:
        """All that the latest command printed."""
        return self.scratch / "output.log"

    def run(self, command: str | Sequence[str | Path], seconds: float) -> Ended:
        if isinstance(command, str):
            command = shell(command)
        ended = run_limited(command, self.folder, self.environ, seconds, self.log, self.setup_seconds)
        return ended._replace(output_tail=hide(self.secrets, ended.output_tail))

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def relative(self, text: str) -> str:
        """Remove the temporary path, which differs on every run, and any secret from text."""
        # A message may hold a lone surrogate, which no report could encode.
        text = text.encode(errors="backslashreplace").decode()
        text = hide(self.secrets, text)
        # On Windows, vitest and Go write paths with forward slashes.
        for root, separator in ((str(self.checkout), os.sep), (self.checkout.as_posix(), "/")):
            text = text.replace(root + separator, "").replace(root, ".")
        return text


def working_copies(repository: Repository) -> list[Path]:
    """Return this working copy and, if it is linked, the main one. Either may hold the environment."""
    copies = [repository.work_tree] if repository.work_tree else []
    if repository.common_dir.name == ".git" and repository.common_dir.parent not in copies:
        copies.append(repository.common_dir.parent)
    return copies


@contextmanager
def scratch_workspace(environ: Mapping[str, str]) -> Iterator[Workspace]:
    """Make a workspace whose checkout does not exist yet."""
    with scratch_folder() as scratch:
        yield Workspace(scratch, scratch / "checkout", scratch / "checkout", environ)


@contextmanager
def checked_out(
    repository: Repository, commit: str, environ: Mapping[str, str], project: str = "."
) -> Iterator[Workspace]:
    """Check a commit out with its submodules. Commands start in the folder `project`."""
    with scratch_workspace(environ) as place:
        unavailable = unavailable_files(repository, commit)
        check_out(repository, commit, place.checkout, without=unavailable)
        missing = check_out_submodules(repository, tree_entries(repository, commit), place.checkout)
        folder = place.checkout / project
        if not can_be_folder(folder):
            # The base has a link or a file where the head has its project.
            folder = place.checkout
        folder.mkdir(parents=True, exist_ok=True)
        notes = (_missing_submodules_note(missing),) if missing else ()
        environ = {**environ, "PWD": str(folder)}
        yield replace(place, folder=folder, environ=environ, notes=notes, unavailable=unavailable)


def write_over(checkout: Path, files: Mapping[str, bytes | None]) -> None:
    """Write files into a checkout, and remove those whose content is None."""
    # Removals come first, as a folder may take the place of a file.
    for name, content in sorted(files.items(), key=lambda pair: pair[1] is not None):
        path = checkout / name
        if not can_be_folder(path.parent):
            continue
        if path.is_symlink() or (path.is_file() and content is None):
            path.unlink()
        if content is None:
            continue
        if path.is_dir():
            shutil.rmtree(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def can_be_folder(path: Path) -> bool:
    """Whether no file is in the way, and no link, which might lead out of the checkout."""
    return path.resolve() == path and not any(step.is_file() for step in (path, *path.parents))


def _missing_submodules_note(missing: Sequence[str]) -> str:
    return (
        f"The tests ran without {listing([code(path) for path in missing])}: this clone lacks the "
        "recorded submodule commit. Run `git submodule update --init --recursive` on the reviewed branch."
    )
