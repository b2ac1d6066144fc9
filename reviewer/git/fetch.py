"""Getting what a shallow or partial clone lacks. No ref moves."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from reviewer.errors import ReviewerError
from reviewer.git.command import GitFailed
from reviewer.git.repository import Repository

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
_TIME_LIMIT = 600
NOT_FETCHED = "missing from this partial clone, and cannot be fetched"


def fetch(repository: Repository, wanted: Iterable[str], *options: str, remote: str | None = None) -> None:
    """Fetch commits or refs into the object store. Raises GitFailed."""
    repository.git(
        *("-c", "gc.auto=0", "-c", "maintenance.auto=false", *_FETCH, *options, "--stdin"),
        *("--end-of-options", remote or repository.remote or "origin"),
        stdin="".join(f"{name}\n" for name in dict.fromkeys(wanted)),
        timeout=_TIME_LIMIT,
    )


def deepen(repository: Repository, commits: int) -> bool:
    """Extend a shallow clone's history at each of its ends, and say whether it grew."""
    before = repository.shallow_commits
    try:
        # Not --deepen: a server may silently pass over an end that is not the tip of one of its refs.
        fetch(repository, before, f"--depth={commits + 1}")
    except GitFailed:
        return False
    return repository.shallow_commits != before


def unshallow_command(repository: Repository) -> str:
    return f"git fetch --unshallow {repository.remote or 'origin'}"


def fetch_objects(repository: Repository, oids: Iterable[str]) -> None:
    """Fetch in one request those of the objects that a partial clone lacks, or raise."""
    missing = [oid for oid in oids if not repository.objects.odb.exists(oid)]
    if not missing:
        return
    try:
        repository.git(
            *("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--filter=blob:none", "--stdin"),
            *("--end-of-options", repository.remote or "origin"),
            stdin="".join(f"{oid}\n" for oid in missing),
            timeout=_TIME_LIMIT,
        )
    except GitFailed as error:
        repository.unfetchable.update(dict.fromkeys(missing, error.cause))
        raise lacks_files(repository) from None


def try_to_fetch(repository: Repository, oids: Collection[str]) -> set[str]:
    """Fetch what a partial clone lacks, and return what cannot be had. Nothing is asked for twice."""
    with suppress(ReviewerError):
        fetch_objects(repository, [oid for oid in oids if oid not in repository.unfetchable])
    return {oid for oid in oids if oid in repository.unfetchable and not repository.objects.odb.exists(oid)}


def lacks_files(repository: Repository) -> ReviewerError:
    cause = next(reversed(repository.unfetchable.values()))
    return ReviewerError(
        f"This partial clone lacks files that are needed, and fetching them failed ({cause}). "
        "Make the remote reachable, or clone without --filter."
    )


def remote_branches(repository: Repository, names: Iterable[str]) -> dict[str, str] | None:
    """Where branches stand on the remote now. None if there is no remote, or it does not answer."""
    if repository.remote is None:
        return None
    refs = [f"refs/heads/{name}" for name in names]
    try:
        listing = repository.git("ls-remote", "--heads", "--", repository.remote, *refs, timeout=_TIME_LIMIT)
    except GitFailed:
        return None
    return {ref.removeprefix("refs/heads/"): oid for oid, ref in map(str.split, listing.splitlines())}


def fetch_commits(repository: Repository, commits: Iterable[str]) -> None:
    """Fetch what can be had. One commit that the remote refuses fails a whole fetch, so that is halved."""
    missing = [commit for commit in dict.fromkeys(commits) if commit not in repository.objects]
    try:
        if missing:
            fetch(repository, missing)
    except GitFailed as error:
        refused = "not our ref" in error.stderr or "unadvertised object" in error.stderr
        if refused and len(missing) > 1:
            fetch_commits(repository, missing[::2])
            fetch_commits(repository, missing[1::2])
