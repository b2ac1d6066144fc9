"""Lending the user's installed packages to a checkout."""

from collections.abc import Sequence
from pathlib import Path

from reviewer.runners.node.manifests import parse_manifest

_MODULES = "node_modules"
# Runners write to other dotted folders, such as `.vite` and `.cache`. Those are made anew in the checkout.
_LENT_DOTTED = (".pnpm", ".prisma")


def lend_packages(working_copies: Sequence[Path], checkout: Path) -> None:
    """Link each installed package and program into the checkout.

    A link to a whole folder would resolve workspace packages, and their old builds, to the working copy.
    """
    projects = [manifest.parent for manifest in checkout.rglob("package.json")]
    for project in projects:
        for copy in working_copies:
            installed = copy / project.relative_to(checkout) / _MODULES
            target = project / _MODULES
            if installed.is_dir() and not (target.exists() or target.is_symlink()):
                _link_all(installed, target, copy, checkout)
                _link_local_dependencies(project, checkout)


def _link_all(installed: Path, target: Path, copy: Path, checkout: Path) -> None:
    target.mkdir()
    for entry in installed.iterdir():
        if (entry.name.startswith("@") or entry.name == ".bin") and entry.is_dir():
            _link_all(entry, target / entry.name, copy, checkout)
        elif entry.name in _LENT_DOTTED or not entry.name.startswith("."):
            real = entry.resolve()
            if real.is_relative_to(copy) and _MODULES not in real.relative_to(copy).parts:
                real = checkout / real.relative_to(copy)
            (target / entry.name).symlink_to(real, target_is_directory=entry.is_dir())


def _link_local_dependencies(project: Path, checkout: Path) -> None:
    """Lead `file:` dependencies to the checkout. Yarn and pnpm install them as copies, which grow old."""
    manifest_file = project / "package.json"
    manifest = parse_manifest(manifest_file.read_bytes()) if manifest_file.is_file() else None
    if manifest is None:
        return
    lent = list((project / _MODULES).glob("*")) + list((project / _MODULES).glob("@*/*"))
    for name, folder in manifest.local_dependencies(project.as_posix()).items():
        link = project / _MODULES / name
        if (
            link in lent
            and link.is_symlink()
            and Path(folder).is_relative_to(checkout)
            and Path(folder).is_dir()
        ):
            link.unlink()
            link.symlink_to(folder, target_is_directory=True)


def program_folders(folder: Path, checkout: Path) -> list[Path]:
    return [
        above / _MODULES / ".bin" for above in (folder, *folder.parents) if above.is_relative_to(checkout)
    ]


def describe_node_packages(working_copies: Sequence[Path], folder: str) -> str:
    """Describe what is installed. Every package manager rewrites a dotted file when it installs."""
    times = []
    for copy in working_copies:
        for project in (copy, copy / folder):
            times += [path.stat().st_mtime_ns for path in (project / _MODULES).glob(".*") if path.is_file()]
    return repr(sorted(times))


def is_installed(program: str, folder: Path, root: Path) -> bool:
    return any((programs / program).exists() for programs in program_folders(folder, root))
