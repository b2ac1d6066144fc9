"""Making a checkout importable in the way that the user's install is."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewer.runners.python.build_outputs import BuildOutputs, is_build_output
from reviewer.runners.python.installed import InstalledCopy, installed_copies, source_of, written_by_the_build
from reviewer.runners.python.monorepo import Monorepo
from reviewer.runners.python.project import import_roots


class Layout(NamedTuple):
    import_roots: list[Path]
    # Installed files that the commit should supply, each with its top-level package.
    replaced: Mapping[Path, Path]
    notes: tuple[str, ...]


def lay_out(
    checkout: Path,
    files: Collection[str],
    monorepo: Monorepo,
    folder: str,
    sites: Sequence[Path],
    ignored: Mapping[Path, Collection[str]],
) -> Layout:
    """Find the import roots, and bring in build outputs. `ignored` is what git ignores in each copy."""
    working_copies = list(ignored)
    roots = import_roots(checkout / folder)
    projects = monorepo.used_by_suite(folder)
    for sibling in projects[1:]:
        roots.append(import_roots(checkout / sibling)[0])
    if not monorepo.is_packaged(folder):
        # An application may well import itself by its path from the root.
        roots.append(checkout)
    folders = {name: project for project, name in monorepo.names.items() if project in projects}
    installed = _InstalledFiles()
    for copy in installed_copies(sites, working_copies, folders):
        for top in sorted({file.partition("/")[0] for file in copy.files}):
            source = source_of(top, copy, checkout, files)
            if source:
                roots.append(source.parent if source.name == top else _alias(top, source, checkout.parent))
            installed.add_package(copy, top, source)
    generated = written_by_the_build(installed.absent, working_copies)
    replaced = {file: top for file, top in installed.replaced.items() if file not in generated}

    outputs = BuildOutputs(checkout, files)
    outputs.borrow_installed(installed.by_place_in_checkout, generated)
    for working_copy, paths in ignored.items():
        outputs.borrow_from_working_copy(working_copy, paths)
    return Layout(list(dict.fromkeys(roots)), replaced, tuple(outputs.notes()))


class _InstalledFiles:
    def __init__(self) -> None:
        self.by_place_in_checkout: dict[Path, Path] = {}
        self.replaced: dict[Path, Path] = {}
        # Modules that the commit lacks, each with how its source's path would end.
        self.absent: dict[Path, str] = {}

    def add_package(self, copy: InstalledCopy, top: str, source: Path | None) -> None:
        for file in copy.files:
            first, _, rest = file.partition("/")
            if first != top:
                continue
            installed = copy.site / file
            if source:
                self.by_place_in_checkout[source / rest] = installed
            if is_build_output(file):
                continue
            self.replaced[installed] = copy.site / top
            if file.endswith(".py") and not (source and (source / rest).exists()):
                self.absent[installed] = Path(source.name, rest).as_posix() if source else file


def _alias(name: str, package: Path, scratch: Path) -> Path:
    """Make an import root that offers a package under another name."""
    root = scratch / "aliases"
    root.mkdir(exist_ok=True)
    if not (root / name).is_symlink():
        (root / name).symlink_to(package)
    return root
