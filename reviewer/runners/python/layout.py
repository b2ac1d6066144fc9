"""Making a checkout importable in the way that the user's install is."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewer.runners.python.build_outputs import BuildOutputs, is_build_output
from reviewer.runners.python.installed import installed_copies, source_of, written_by_the_build
from reviewer.runners.python.project import declared, import_roots, values_of

# The first key of `setup()` or of `[metadata]`, where it is nearly always written.
_SETUP_NAME = r"(?:setup\(|\[metadata\])\s*name"


class Layout(NamedTuple):
    import_roots: list[Path]
    # Installed files that the commit should supply, each with its top-level package.
    replaced: Mapping[Path, Path]
    notes: tuple[str, ...]


def lay_out(
    checkout: Path,
    files: Collection[str],
    folder: str,
    sites: Sequence[Path],
    ignored: Mapping[Path, Collection[str]],
) -> Layout:
    """`ignored` has what git ignores in each working copy."""
    project = checkout / folder
    roots, replaced, places = import_roots(project), {}, {}
    absent = {}
    name = declared(project, "project.name") or next(iter(values_of(project, _SETUP_NAME)), "")
    for copy in installed_copies(sites, list(ignored), str(name), folder):
        for top in sorted({file.partition("/")[0] for file in copy.files}):
            source = source_of(top, copy, checkout, files)
            if source:
                roots.append(source.parent if source.name == top else _alias(top, source, checkout.parent))
            for file in copy.files:
                first, _, rest = file.partition("/")
                if first == top and source:
                    places[source / rest] = copy.site / file
                if first == top and not is_build_output(file):
                    replaced[copy.site / file] = copy.site / top
                    if file.endswith(".py") and not (source and (source / rest).exists()):
                        absent[copy.site / file] = Path(source.name, rest).as_posix() if source else file
    generated = written_by_the_build(absent, list(ignored))
    replaced = {file: top for file, top in replaced.items() if file not in generated}
    outputs = BuildOutputs(checkout, files)
    outputs.borrow_installed(places, generated)
    for working_copy, paths in ignored.items():
        outputs.borrow_from_working_copy(working_copy, paths)
    return Layout(list(dict.fromkeys(roots)), replaced, tuple(outputs.notes()))


def _alias(name: str, package: Path, scratch: Path) -> Path:
    """An import root that offers a package under another name."""
    root = scratch / "aliases"
    root.mkdir(exist_ok=True)
    if not (root / name).is_symlink():
        (root / name).symlink_to(package)
    return root
