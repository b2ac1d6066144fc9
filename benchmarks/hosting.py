"""A repository's history, put on the GitHub emulator."""

from pathlib import Path

from tests.support.repository import Repo


def copy_commit(origin: Repo, commit: str, message: str, *parents: str) -> str:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    flags = [f"-p{parent}" for parent in parents]
    return origin.git(*identity, "commit-tree", f"{commit}^{{tree}}", *flags, "-m", message)


def copy_history(source: Path, origin: Repo) -> None:
    """As plain commits: the emulator cannot replay signed ones."""
    origin.git("fetch", "--quiet", "--no-tags", source, "HEAD")
    line: list[str] = []
    for commit in origin.git("rev-list", "--first-parent", "--reverse", "FETCH_HEAD").split():
        line.append(copy_commit(origin, commit, "Past", *line[-1:]))
    origin.git("update-ref", "refs/heads/main", line[-1])
