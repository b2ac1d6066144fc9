"""What is news in a changed manifest or lock file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import basename
from typing import Literal, NamedTuple

from reviewer.dependencies.declared import Declared, Package
from reviewer.dependencies.files import is_lock_file, is_manifest, read_or_nothing
from reviewer.reading.reading import Reading
from reviewer.reading.search import head_paths

# Their first number goes up with the calendar, or every few weeks.
_ROUTINE_MAJORS = {"attrs", "cattrs", "packaging", "black", "structlog", "setuptools", "cryptography"}
_FIRST_YEAR = 2000


class News(NamedTuple):
    kind: Literal["source", "override", "package", "major"]
    name: str
    is_for_development: bool = False
    old: str = ""
    new: str = ""


@dataclass
class _Known:
    """What any manifest of the repository had before."""

    packages: set[str] = field(default_factory=set)
    at_run_time: set[str] = field(default_factory=set)
    overrides: set[str] = field(default_factory=set)
    sources: set[str] = field(default_factory=set)
    local: set[str] = field(default_factory=set)


def news_in(path: str, old: Declared, new: Declared, reading: Reading) -> Iterator[News]:
    """Yield the gravest kinds first."""
    for source in sorted(_new_sources(path, old, new)):
        if source not in reading.once(_known).sources:
            yield News("source", source)
    for name, version in new.overrides.items():
        if name not in old.overrides and name not in reading.once(_known).overrides:
            yield News("override", name, new=version)
    for key, package in new.packages.items():
        if not is_lock_file(path) and _is_new(key, package, old, reading):
            yield News("package", package.name, package.is_for_development)
    for key, package in new.indirect.items():
        if _is_new(key, package, old, reading) and _is_imported(package, reading):
            yield News("package", package.name)
    for key, package in new.packages.items():
        before = old.packages.get(key)
        if before and _is_other_major(before, package) and key not in reading.once(_known).local:
            yield News(
                "major", package.name, package.is_for_development, str(before.major), str(package.major)
            )


def _new_sources(path: str, old: Declared, new: Declared) -> set[str]:
    """Some files spell out the project's registry, whichever that is. The first hosts in one are that."""
    added = new.sources - old.sources
    names_registry = is_lock_file(path) or basename(path) == "Pipfile"
    if names_registry and all(map(_is_repository, old.sources)):
        return set(filter(_is_repository, added))
    return added


def _is_repository(source: str) -> bool:
    return "/" in source


def _is_new(key: str, package: Package, old: Declared, reading: Reading) -> bool:
    """A tool that the project now needs at run time is new to its users."""
    before = old.packages.get(key)
    if before and (package.is_for_development or not before.is_for_development):
        return False
    known = reading.once(_known)
    if key in known.local or key in old.indirect:
        return False
    return key not in (known.packages if package.is_for_development else known.at_run_time)


def _is_imported(package: Package, reading: Reading) -> bool:
    """`go get` lists a module as indirect, and it stays so until someone runs `go mod tidy`."""
    quoted = (f'"{package.name}"', f'"{package.name}/')
    files = reading.checked("implementation", "test")
    return any(name in file.new.text for file in files for name in quoted)


def _is_other_major(old: Package, new: Package) -> bool:
    if old.major is None or new.major is None or old.major == new.major:
        return False
    return new.major < _FIRST_YEAR and new.name.lower() not in _ROUTINE_MAJORS


def _known(reading: Reading) -> _Known:
    change = reading.change
    known = _Known()
    changed = {file.old_path for file in reading.files}
    for path in {*reading.once(head_paths), *changed}:
        is_read = is_manifest(path) or (is_lock_file(path) and path in changed)
        if not is_read or reading.roles.is_sample(path) or "node_modules/" in path:
            continue
        declared = read_or_nothing(change.base, path)
        known.overrides.update(declared.overrides)
        known.sources |= declared.sources
        known.local |= declared.local
        known.packages.update(declared.packages)
        known.at_run_time.update(
            key for key, each in declared.packages.items() if not each.is_for_development
        )
    for file in reading.files:
        if is_manifest(file.path):
            known.local |= read_or_nothing(change.head, file.path).local
    return known
