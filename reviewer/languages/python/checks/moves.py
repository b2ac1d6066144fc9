"""Where a name went, when its module moved."""

from posixpath import basename, dirname

from reviewer.git.snapshot import Snapshot
from reviewer.languages.python.checks.names.bindings import LostName, bindings, head_side, module_stem
from reviewer.reading.reading import Reading


def new_home(lost: LostName, reading: Reading) -> str | None:
    """Return the new file that took the place of a name's module, and has the name."""
    if lost.path in reading.change.head:
        return None
    old_name = import_name(lost.path, reading.change.base)
    homes = []
    for file in reading.files:
        if file.status not in ("added", "renamed") or not file.path.endswith(".py"):
            continue
        is_successor = file.old_path == lost.path or _last_step(file.path) == _last_step(lost.path)
        if is_successor and lost.name in bindings(head_side(reading, file.path).pruned):
            homes.append(file.path)
    # Git pairs files by likeness, and may cross two that are much alike.
    homes.sort(key=lambda path: import_name(path, reading.change.head) != old_name)
    return homes[0] if homes else None


def is_imported_as_before(lost: LostName, reading: Reading) -> bool:
    """Whether its package moved whole, as into `src/`, so that no import has to change."""
    home = new_home(lost, reading)
    if home is None or f"{dirname(home)}/__init__.py" not in reading.change.head:
        return False
    old_name = import_name(lost.path, reading.change.base)
    return import_name(home, reading.change.head) == old_name


def import_name(path: str, commit: Snapshot) -> str:
    """Return a module's dotted name, from the outermost package around it."""
    folders = path.split("/")[:-1]
    steps = module_stem(path).split("/")
    for depth in range(len(folders)):
        if "/".join([*folders[: depth + 1], "__init__.py"]) in commit:
            return ".".join(steps[depth:])
    return steps[-1]


def _last_step(path: str) -> str:
    return basename(module_stem(path))
