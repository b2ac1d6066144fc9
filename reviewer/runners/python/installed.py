"""Copies of the project that a plain, non-editable install put into the environment."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from importlib.metadata import PathDistribution
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.utils import canonicalize_name

from reviewer.git.repository import Repository
from reviewer.runners.python.project import import_roots, values_of


class InstalledCopy(NamedTuple):
    site: Path
    # The folder of the repository that it was built from.
    source: str
    # Relative to `site`.
    files: tuple[str, ...]


def installed_copies(
    sites: Sequence[Path], working_copies: Sequence[Path], folders: Mapping[str, str]
) -> Iterator[InstalledCopy]:
    """Yield whatever was built from a working copy, and any release of the projects in `folders`, by name."""
    for site in sites:
        for info in sorted(site.glob("*.dist-info")):
            source = _built_from(info, working_copies)
            if source is None:
                source = folders.get(canonicalize_name(info.name.partition("-")[0]))
            if source is not None:
                paths = (file.as_posix() for file in PathDistribution(info).files or ())
                files = tuple(path for path in paths if _is_package_file(path))
                yield InstalledCopy(site, source, files)


def _is_package_file(path: str) -> bool:
    return not re.search(r"^(\.\.|/|_+editable|[^/]*\.dist-info/)|\.(pyc|pth)$", path)


def _built_from(info: Path, working_copies: Sequence[Path]) -> str | None:
    try:
        origin = json.loads((info / "direct_url.json").read_bytes())
    except (OSError, ValueError):
        return None
    if "dir_info" not in origin:
        return None
    source = Path(url2pathname(urlsplit(origin["url"]).path)).resolve()
    copy = next((copy for copy in working_copies if source.is_relative_to(copy)), None)
    return source.relative_to(copy).as_posix() if copy else None


def written_by_the_build(absent: Mapping[Path, str], working_copies: Sequence[Path]) -> set[Path]:
    """Of installed modules that a commit lacks, return those that never had a source.

    Each comes with how its source's path would end. One that was deleted, or not yet committed, had one.
    """
    if not absent or not working_copies:
        return set()
    patterns = [f"*{ending}" for ending in absent.values()]
    repositories = [Repository.open(copy) for copy in working_copies]
    history = ("log", "--all", "--full-history", "--no-renames", "--format=", "--name-only", "-z")
    lists = [repositories[0].git(*history, "--", *patterns)]
    lists += [each.git("ls-files", "-coz", "--exclude-standard", "--", *patterns) for each in repositories]
    known = {f"/{path}" for path in "\0".join(lists).split("\0")}
    return {file for file, ending in absent.items() if not any(path.endswith(f"/{ending}") for path in known)}


def source_of(top: str, copy: InstalledCopy, checkout: Path, files: Collection[str]) -> Path | None:
    """Find where the checkout has the package or module that is installed as `top`."""
    project = checkout / copy.source
    for root in import_roots(project):
        if (root / top).is_file() or (root / top / "__init__.py").is_file():
            return root / top
    prefix = "" if copy.source == "." else f"{copy.source}/"
    endings = tuple(f"/{file}" for file in copy.files if file.partition("/")[0] == top)
    roots: Counter[str] = Counter()
    for file in files:
        path = f"/{file}"
        if file.startswith(prefix) and path.endswith(endings):
            ending = next(ending for ending in endings if path.endswith(ending))
            roots[path.removesuffix(ending)] += 1
    if roots:
        likeliest = max(roots, key=lambda root: (roots[root], -len(root), root))
        return checkout / likeliest.lstrip("/") / top
    # setuptools' `package_dir` can install a folder under another name.
    renamed = (project / value for value in values_of(project, re.escape(top)))
    return next((folder for folder in renamed if (folder / "__init__.py").is_file()), None)
