"""A commit laid out for testing, and the environment that makes Python import it."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from reviewer.gate.interpreter import Interpreter, find_interpreter
from reviewer.gate.layout import lay_out
from reviewer.gate.leaks import Leaks
from reviewer.gate.project import ROOT, Project, find_project
from reviewer.gate.unittest_suites import collection_options, lend_pytest, needs_only_unittest
from reviewer.git.change import Change
from reviewer.git.checkout import check_out, ignored_paths, tree_entries
from reviewer.git.repository import Repository
from reviewer.git.submodules import check_out_submodules
from reviewer.prose import code, listing
from reviewer.runners.environment import safe_from_uv
from reviewer.runners.process import Ended, run_limited

_INJECTED = {
    "redirect.py": "sitecustomize.py",
    "probe.py": "reviewer_probe.py",
    "tracing.py": "reviewer_tracing.py",
}


@dataclass(frozen=True)
class Workspace:
    scratch: Path
    checkout: Path
    # Where commands start: the checkout, or one project in it.
    folder: Path
    environ: Mapping[str, str]
    # Where the checkout is not what a full build of the commit would be.
    notes: tuple[str, ...]
    _leaks: Leaks

    def leaked_modules(self) -> list[str]:
        """Files of the working copy, or of an installed copy, that any process so far loaded."""
        return self._leaks.found()

    def run(self, command: str | Sequence[str | Path], seconds: float) -> Ended:
        return run_limited(command, self.folder, self.environ, seconds, self.scratch / "output.log")

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def relative(self, text: str) -> str:
        """Text without the temporary path, which differs on every run."""
        # A message may hold a lone surrogate, which no report could encode.
        text = text.encode(errors="backslashreplace").decode()
        return text.replace(f"{self.checkout}{os.sep}", "").replace(str(self.checkout), ".")


def working_copies(repository: Repository) -> list[Path]:
    """This working copy and, for a linked one, the main one: an environment may be installed from either."""
    main = repository.common_dir.parent if repository.common_dir.name == ".git" else None
    return list(dict.fromkeys(folder for folder in (repository.work_tree, main) if folder))


def project_of(change: Change) -> Project:
    """Chosen at the head, and used for the base too, so that both run the same tests."""
    repository, commit = change.repository, change.head_commit
    changed = [file.path for file in change.files]
    return find_project(repository, commit, tree_entries(repository, commit), changed)


def interpreter_for(change: Change, asked: str | None, environ: Mapping[str, str]) -> Interpreter | None:
    """The Python of the project that a change touches."""
    repository, commit = change.repository, change.head_commit
    folder = project_of(change).folder
    copies = working_copies(repository)
    own = [copy / folder for copy in copies if (copy / folder).is_dir()]
    found = find_interpreter(asked, list(dict.fromkeys([*own, *copies])), environ)
    # On older versions, our pytest needs packages that we do not have.
    can_borrow = found and not found.has_pytest and found.version >= (3, 11)
    if found and can_borrow and needs_only_unittest(repository, commit, folder):
        return found._replace(has_pytest=True, borrows_pytest=True)
    return found


@contextmanager
def workspace(
    repository: Repository,
    commit: str,
    interpreter: Interpreter | None,
    environ: Mapping[str, str],
    project: Project = ROOT,
) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="reviewer-", ignore_cleanup_errors=True) as temporary:
        scratch = Path(temporary).resolve()
        checkout = scratch / "checkout"
        check_out(repository, commit, checkout)
        files = tree_entries(repository, commit)
        missing = check_out_submodules(repository, files, checkout)
        folder = checkout / project.folder
        if folder.resolve() != folder or any(path.is_file() for path in (folder, *folder.parents)):
            # The base has a link or a file where the head has its project.
            project, folder = ROOT, checkout
        folder.mkdir(parents=True, exist_ok=True)
        ignored = {
            copy: set(ignored_paths(repository if copy == repository.work_tree else Repository.open(copy)))
            for copy in working_copies(repository)
        }
        layout = lay_out(checkout, files, project.folder, interpreter.sites if interpreter else (), ignored)
        variables = {
            "PYTHONHASHSEED": "0",
            **safe_from_uv(environ, folder, scratch),
            "PWD": str(folder),
            "PATH": _search_path(interpreter, environ.get("PATH", os.defpath)),
            "PYTHONPATH": _joined([_inject(scratch), environ.get("PYTHONPATH", "")]),
            "REVIEWER_CHECKOUT": str(checkout),
            "REVIEWER_WORKING_COPIES": _joined(list(ignored)),
            "REVIEWER_INSTALLED": _joined(sorted(set(layout.replaced.values()))),
            "REVIEWER_IMPORT_ROOTS": _joined(layout.import_roots),
        }
        if options := collection_options(repository, commit, files, checkout, project.folder):
            variables["PYTEST_ADDOPTS"] = options
        if interpreter and interpreter.borrows_pytest:
            variables["REVIEWER_LENT"] = tempfile.mkdtemp(dir=scratch)
            lend_pytest(Path(variables["REVIEWER_LENT"]))
        notes = (*project.notes(), *layout.notes, *_submodule_notes(missing))
        leaks = Leaks(scratch / "loaded", ignored, layout.replaced)
        yield Workspace(scratch, checkout, folder, variables, notes, leaks)


@contextmanager
def empty_workspace(environ: Mapping[str, str]) -> Iterator[Workspace]:
    """For files that belong to no repository."""
    with tempfile.TemporaryDirectory(prefix="reviewer-", ignore_cleanup_errors=True) as temporary:
        scratch = Path(temporary).resolve()
        checkout = scratch / "checkout"
        checkout.mkdir()
        variables = {"PYTHONHASHSEED": "0", **environ, "PYTHONPATH": str(_inject(scratch))}
        variables["REVIEWER_CHECKOUT"] = str(checkout)
        yield Workspace(scratch, checkout, checkout, variables, (), Leaks(scratch / "loaded", {}, ()))


def _inject(scratch: Path) -> Path:
    injected = scratch / "injected"
    injected.mkdir()
    for source, name in _INJECTED.items():
        shutil.copyfile(Path(__file__).parent / "injected" / source, injected / name)
    return injected


def _submodule_notes(missing: Sequence[str]) -> Iterator[str]:
    if missing:
        yield (
            f"The tests ran without {listing([code(path) for path in missing])}: this clone lacks the "
            "recorded submodule commit. Run `git submodule update --init --recursive` on the reviewed branch."
        )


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
