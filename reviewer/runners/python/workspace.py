"""A workspace in which every Python process imports the checkout."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from reviewer.git.checkout import ignored_paths, tree_entries
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot
from reviewer.runners.python.interpreter import Interpreter
from reviewer.runners.python.layout import lay_out
from reviewer.runners.python.leaks import Leaks
from reviewer.runners.python.monorepo import Monorepo
from reviewer.runners.python.uv import safe_from_uv
from reviewer.runners.workspace import Workspace, checked_out, scratch_workspace, working_copies

_INJECTED = {
    "redirect.py": "sitecustomize.py",
    "probe.py": "reviewer_probe.py",
    "canary.py": "reviewer_canary.py",
    "rewriting.py": "reviewer_rewriting.py",
    "memory.py": "reviewer_memory.py",
    "tracing.py": "reviewer_tracing.py",
    "tracing_plugin.py": "reviewer_tracing_plugin.py",
    "screening_plugin.py": "reviewer_screening_plugin.py",
}
_MUTANT_BYTES = 4 * 2**30


@contextmanager
def python_workspace(
    repository: Repository,
    commit: str,
    interpreter: Interpreter | None,
    environ: Mapping[str, str],
    project: str = ".",
) -> Iterator[Workspace]:
    with checked_out(repository, commit, environ, project) as place:
        project = place.folder.relative_to(place.checkout).as_posix()
        files = tree_entries(repository, commit)
        ignored = _ignored_by_working_copy(repository)
        sites = interpreter.sites if interpreter else ()
        monorepo = Monorepo(Snapshot(repository, commit))
        layout = lay_out(place.checkout, files, monorepo, project, sites, ignored)
        variables = {
            "PYTHONHASHSEED": "0",
            **safe_from_uv(place.environ, place.folder, place.scratch),
            "PATH": _search_path(interpreter, environ.get("PATH", os.defpath)),
            "PYTHONPATH": _joined([_inject(place.scratch), environ.get("PYTHONPATH", "")]),
            "REVIEWER_CHECKOUT": str(place.checkout),
            "REVIEWER_WORKING_COPIES": _joined(list(ignored)),
            "REVIEWER_INSTALLED": _joined(sorted(set(layout.replaced.values()))),
            "REVIEWER_IMPORT_ROOTS": _joined(layout.import_roots),
        }
        leaks = Leaks(place.scratch / "loaded", ignored, layout.replaced)
        notes = (*layout.notes, *place.notes)
        yield replace(place, environ=variables, notes=notes, leaked_modules=leaks.found)


@contextmanager
def empty_workspace(environ: Mapping[str, str]) -> Iterator[Workspace]:
    """Make a workspace for files that belong to no repository."""
    with scratch_workspace(environ) as place:
        place.checkout.mkdir()
        variables = {
            "PYTHONHASHSEED": "0",
            **environ,
            "PYTHONPATH": str(_inject(place.scratch)),
            "REVIEWER_CHECKOUT": str(place.checkout),
        }
        yield replace(place, environ=variables)


def confined(place: Workspace) -> Workspace:
    """Prepare a workspace for code with wrong logic."""
    temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(place.new_folder()))
    return replace(place, environ={**place.environ, **temporary, "REVIEWER_MAX_BYTES": str(_MUTANT_BYTES)})


def _ignored_by_working_copy(repository: Repository) -> dict[Path, set[str]]:
    ignored = {}
    for copy in working_copies(repository):
        opened = repository if copy == repository.work_tree else Repository.open(copy)
        ignored[copy] = set(ignored_paths(opened))
    return ignored


def _inject(scratch: Path) -> Path:
    injected = scratch / "injected"
    injected.mkdir()
    for source, name in _INJECTED.items():
        shutil.copyfile(Path(__file__).parent / "injected" / source, injected / name)
    return injected


def _search_path(interpreter: Interpreter | None, path: str) -> str:
    if interpreter is None:
        return path
    folder = str(interpreter.path.parent)
    # Moving /usr/bin to the front would hide the user's own node or cargo.
    if interpreter.found_by == "PATH" and folder in path.split(os.pathsep):
        return path
    return _joined([folder, path])


def _joined(paths: Sequence[str | Path]) -> str:
    return os.pathsep.join(str(path) for path in paths if path)
