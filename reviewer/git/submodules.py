"""Submodules for a throwaway checkout, from the objects that the user's clone already has."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pygit2
from pygit2.enums import FileMode

from reviewer.git.checkout import check_out
from reviewer.git.command import GitFailed, run_git
from reviewer.git.entries import Entry, tree_entries
from reviewer.git.repository import Repository


def check_out_submodules(repository: Repository, entries: Mapping[str, Entry], folder: Path) -> list[str]:
    """Fill the submodules of a checkout, nested ones too. Returns the paths of those that stay empty."""
    recorded = {path: entry.oid for path, entry in entries.items() if entry.kind == "commit"}
    names = _names(folder) if recorded else {}
    missing = []
    for path, commit in recorded.items():
        clones = _clones(repository, path, names.get(path, path))
        clone = next((clone for clone in clones if _holds(clone, commit)), None)
        if clone is None:
            missing.append(path)
        else:
            check_out(clone, commit, folder / path)
            nested = check_out_submodules(clone, tree_entries(clone, commit), folder / path)
            missing += [f"{path}/{inner}" for inner in nested]
    return missing


def _names(folder: Path) -> dict[str, str]:
    try:
        found = run_git(
            folder, "config", "-z", "--file=.gitmodules", "--get-regexp", r"^submodule\..*\.path$"
        )
    except GitFailed:
        return {}
    pairs = (entry.partition("\n") for entry in found.split("\0")[:-1])
    return {path: key.removeprefix("submodule.").removesuffix(".path") for key, _, path in pairs}


def _clones(repository: Repository, path: str, name: str) -> Iterator[Repository]:
    places = [repository.git_dir / "modules" / name, repository.common_dir / "modules" / name]
    # The name comes from the commit, and must not lead to some other repository.
    if ".." in Path(name).parts or Path(name).is_absolute():
        places = []
    # A repository that was added where it stood keeps its own `.git`.
    if repository.work_tree:
        places.append(repository.work_tree / path / ".git")
    for place in places:
        if (place / "objects").is_dir():
            # Any work tree overrides the one in its settings, which another branch may have removed.
            yield Repository(place, place, place.parent if place.name == ".git" else place)


def _holds(clone: Repository, commit: str) -> bool:
    """Asked of the object store, since git would fetch what a partial clone lacks."""
    if commit not in clone.objects:
        return False
    folders = [clone.objects[commit].peel(pygit2.Tree)] if clone.is_partial else []
    while folders:
        for entry in folders.pop():
            if entry.filemode != FileMode.COMMIT and entry.id not in clone.objects:
                return False
            if isinstance(entry, pygit2.Tree):
                folders.append(entry)
    return True
