"""Lending the user's installed packages to a checkout."""

from collections.abc import Sequence
from pathlib import Path

_MODULES = "node_modules"
# Runners write to other dotted folders, such as `.vite` and `.cache`. Those are made anew in the checkout.
_LENT_DOTTED = (".bin", ".pnpm", ".prisma")


def lend_packages(working_copies: Sequence[Path], checkout: Path) -> None:
    """Link each installed package into the checkout.

    A link to the whole folder would resolve workspace packages to the working copy.
    """
    projects = [manifest.parent for manifest in checkout.rglob("package.json")]
    for project in projects:
        for copy in working_copies:
            installed = copy / project.relative_to(checkout) / _MODULES
            target = project / _MODULES
            if installed.is_dir() and not (target.exists() or target.is_symlink()):
                _link_all(installed, target, copy, checkout)


def _link_all(installed: Path, target: Path, copy: Path, checkout: Path) -> None:
    target.mkdir()
    for entry in installed.iterdir():
        if entry.name.startswith("@") and entry.is_dir():
            _link_all(entry, target / entry.name, copy, checkout)
        elif entry.name in _LENT_DOTTED or not entry.name.startswith("."):
            real = entry.resolve()
            if real.is_relative_to(copy) and _MODULES not in real.relative_to(copy).parts:
                real = checkout / real.relative_to(copy)
            (target / entry.name).symlink_to(real, target_is_directory=True)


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
