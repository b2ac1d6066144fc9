"""A commit laid out for testing, and the environment that makes Python import it."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from reviewer.gate.installed import installed_copies
from reviewer.gate.interpreter import Interpreter
from reviewer.gate.leaks import Leaks
from reviewer.gate.process import Ended, run_limited
from reviewer.gate.project import declared
from reviewer.git.checkout import check_out, ignored_paths
from reviewer.git.repository import Repository
from reviewer.prose import code, listing

_INJECTED = {"redirect.py": "sitecustomize.py", "probe.py": "reviewer_probe.py"}
_BUILD_OUTPUT = re.compile(
    r"(^|/)_{0,2}version_{0,2}\.py$|_pb2(_grpc)?\.py$|\.(so|pyd|dylib|dll)$|\.egg-info/$"
)
_COMPILED = (".so", ".pyd", ".dylib", ".dll")


@dataclass(frozen=True)
class Workspace:
    scratch: Path
    checkout: Path
    environ: Mapping[str, str]
    # Where the checkout is not what a full build of the commit would be.
    notes: tuple[str, ...]
    _leaks: Leaks

    def leaked_modules(self) -> list[str]:
        """Files of the working copy, or of an installed copy, that any process so far loaded."""
        return self._leaks.found()

    def run(self, command: str | Sequence[str | Path], seconds: float) -> Ended:
        return run_limited(command, self.checkout, self.environ, seconds, self.scratch / "output.log")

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


@contextmanager
def workspace(
    repository: Repository, commit: str, interpreter: Interpreter | None, environ: Mapping[str, str]
) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="reviewer-", ignore_cleanup_errors=True) as temporary:
        scratch = Path(temporary).resolve()
        copies = working_copies(repository)
        checkout = scratch / "checkout"
        check_out(repository, commit, checkout)
        borrowed = _borrow_build_outputs(repository, checkout)
        name = str(declared(checkout, "project.name") or "")
        plain = installed_copies(interpreter.sites if interpreter else (), copies, name, ".")
        installed = {
            c.site / f: c.site / f.partition("/")[0]
            for c in plain
            for f in c.files
            if not _BUILD_OUTPUT.search(f)
        }
        injected = scratch / "injected"
        injected.mkdir()
        for source, name in _INJECTED.items():
            shutil.copyfile(Path(__file__).parent / "injected" / source, injected / name)
        yield Workspace(
            scratch,
            checkout,
            {
                "PYTHONHASHSEED": "0",
                **environ,
                "PWD": str(checkout),
                "PATH": _search_path(interpreter, environ.get("PATH", os.defpath)),
                "PYTHONPATH": _joined([injected, environ.get("PYTHONPATH", "")]),
                "REVIEWER_CHECKOUT": str(checkout),
                "REVIEWER_WORKING_COPIES": _joined(copies),
                "REVIEWER_INSTALLED": _joined(sorted(set(installed.values()))),
                "REVIEWER_IMPORT_ROOTS": _joined(_import_roots(checkout)),
            },
            tuple(_caveats(checkout, borrowed)),
            Leaks(scratch / "loaded", copies, installed, set(ignored_paths(repository))),
        )


def _search_path(interpreter: Interpreter | None, path: str) -> str:
    if interpreter is None:
        return path
    folder = str(interpreter.path.parent)
    # Moving /usr/bin to the front would hide the user's own node or cargo.
    if interpreter.found_by == "PATH" and folder in path.split(os.pathsep):
        return path
    return _joined([folder, path])


def _caveats(checkout: Path, borrowed: Sequence[str]) -> Iterator[str]:
    if compiled := [code(path) for path in borrowed if path.endswith(_COMPILED)]:
        yield f"The tests used {listing(compiled)} as built in the working copy, not from this commit."
    if (checkout / ".gitmodules").is_file():
        yield "The tests ran without submodules."


def _joined(paths: Sequence[str | Path]) -> str:
    return os.pathsep.join(str(path) for path in paths if path)


def _import_roots(project: Path) -> list[Path]:
    source = project / "src"
    return [source, project] if source.is_dir() and not (source / "__init__.py").exists() else [project]


def _borrow_build_outputs(repository: Repository, checkout: Path) -> list[str]:
    """Copy what an install built into the working copy. No commit has it, and imports fail without it."""
    borrowed = []
    for path in ignored_paths(repository):
        target = checkout / path
        if not _BUILD_OUTPUT.search(path) or repository.work_tree is None:
            continue
        # The commit may hold a link that leads out of the checkout.
        if target.parent.is_dir() and target.resolve() == target and not target.exists():
            source = repository.work_tree / path
            if source.exists():
                (shutil.copytree if source.is_dir() else shutil.copy2)(source, target)
                borrowed.append(path)
    return borrowed
