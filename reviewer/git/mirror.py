"""A bare repository that holds only what was asked for. Its config names no remote and no token."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

from reviewer.git.command import run_git
from reviewer.git.fetch import fetch
from reviewer.git.repository import Repository

# Refs tell the server what not to send again. Reusing a few keeps their number from growing.
_REFS_KEPT = 64
_GC_TIME_LIMIT = 600


def update_mirror(
    path: Path, url: str, environ: Mapping[str, str], *, base: str, head: str
) -> tuple[Repository, str]:
    """Fetch a ref or commit `base` and a commit `head`, and give the base's commit. One caller at a time."""
    if not (path / "HEAD").exists():
        _create(path)
    # What a git that was killed has left.
    for pattern in ("*.lock", "refs/**/*.lock", "objects/pack/tmp_*"):
        for leftover in path.glob(pattern):
            leftover.unlink(missing_ok=True)
    repository = Repository(path, path, None)
    repository.fetch_environ = environ
    base_ref, head_ref = _ref("base", base), _ref("head", head)
    fetch(repository, [f"+{base}:{base_ref}", f"+{head}:{head_ref}"], remote=url)
    repository.fetch_environ = {}
    repository.git("-c", "gc.autoDetach=false", "gc", "--auto", "--quiet", timeout=_GC_TIME_LIMIT)
    return repository, repository.git("rev-parse", base_ref).strip()


def _create(path: Path) -> None:
    draft = path.with_suffix(".new")
    for folder in (path, draft):
        shutil.rmtree(folder, ignore_errors=True)
    draft.mkdir(parents=True)
    run_git(draft, "init", "--quiet", "--bare", "--template=")
    # After a redirect, git would send the token to the other host.
    run_git(draft, "config", "--file=config", "http.followRedirects", "false")
    draft.rename(path)


def _ref(group: str, name: str) -> str:
    return f"refs/recent/{group}-{crc32(name.encode()) % _REFS_KEPT}"
