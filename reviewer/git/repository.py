"""A repository: refs through the git command, objects through pygit2."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

import pygit2

from reviewer.errors import ReviewerError
from reviewer.git.command import GitFailed, run_git
from reviewer.prose import code

_trusted_checkouts: list[Path] = []


@contextmanager
def trusting(checkout: Path) -> Iterator[None]:
    """Let this process open a checkout that another user owns. No other program gains that trust."""
    _trusted_checkouts.append(checkout.resolve())
    try:
        yield
    finally:
        _trusted_checkouts.pop()


class Repository:
    def __init__(self, git_dir: Path, common_dir: Path, work_tree: Path | None) -> None:
        self.git_dir, self.common_dir, self.work_tree = git_dir, common_dir, work_tree
        # Extra variables for commands that reach the remote: credentials, mostly.
        self.fetch_environ: Mapping[str, str] = {}
        # The objects that a partial clone lacks and failed to fetch, each with git's reason.
        self.unfetchable: dict[str, str] = {}

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """The repository around a folder, or the one that git would use here."""
        folder = Path(path or ".").absolute()
        if not folder.is_dir():
            raise ReviewerError(f"{code(str(folder))} is not a folder. Pass a repository's path with --repo.")
        names = ("GIT_DIR", "GIT_WORK_TREE") if path is None else ()
        environ = {name: os.environ[name] for name in names if name in os.environ}
        if folder.resolve() in _trusted_checkouts:
            # git checks the owner only of a repository that it had to find. Unlike `safe.directory`
            # given through the environment, this also works before git 2.38.
            environ = {"GIT_DIR": str(folder / ".git"), "GIT_WORK_TREE": str(folder)}
        questions = ("--show-object-format", "--absolute-git-dir", "--git-common-dir")
        try:
            answer = run_git(
                folder, "rev-parse", *questions, "--is-inside-work-tree", "--show-cdup", environ=environ
            )
        except GitFailed as error:
            raise _cannot_open(folder, error) from None
        object_format, git_dir, common_dir, inside, *up = answer.split("\n")
        if object_format != "sha1":
            raise ReviewerError(
                "This repository uses SHA-256 object names, which reviewer cannot read. "
                "For a SHA-1 copy, pipe `git fast-export --all` into a new repository's `git fast-import`."
            )
        folder = folder.resolve()
        work_tree = (folder / up[0]).resolve() if inside == "true" else None
        return cls(Path(git_dir), (folder / common_dir).resolve(), work_tree)

    def __reduce__(self) -> tuple[type[Self], tuple[Path, Path, Path | None]]:
        return type(self), (self.git_dir, self.common_dir, self.work_tree)

    @cached_property
    def objects(self) -> pygit2.Repository:
        """The object store alone: pygit2 cannot open a repository with reftable or a sparse index."""
        store = pygit2.Repository()
        store.set_odb(pygit2.Odb(str(self.common_dir / "objects")))
        return store

    def git(
        self, *arguments: str, stdin: str = "", timeout: float | None = None, environ: Mapping[str, str] = {}
    ) -> str:
        environ = {**self.fetch_environ, **environ, "GIT_DIR": str(self.git_dir)}
        if self.work_tree:
            environ["GIT_WORK_TREE"] = str(self.work_tree)
        folder = self.work_tree or self.git_dir
        return run_git(folder, *arguments, stdin=stdin, environ=environ, timeout=timeout)

    def ask(self, *arguments: str) -> str | None:
        """The answer to a question that git may answer with a failure."""
        try:
            return self.git(*arguments).strip() or None
        except GitFailed:
            return None

    def find_commit(self, revision: str) -> str | None:
        found = self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return found if found and not found.startswith("^") else None

    def is_ancestor(self, ancestor: str, commit: str) -> bool:
        return self.ask("merge-base", "--end-of-options", ancestor, commit) == ancestor

    def branch_name(self, revision: str) -> str | None:
        """The branch that a revision names, without its remote."""
        ref = self.ask("rev-parse", "--symbolic-full-name", "--verify", "--end-of-options", revision) or ""
        if ref.startswith("refs/remotes/"):
            return ref.split("/", 3)[-1]
        return ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None

    @cached_property
    def remote(self) -> str | None:
        remotes = self.git("remote").split()
        return "origin" if "origin" in remotes else next(iter(remotes), None)

    @property
    def remote_url(self) -> str | None:
        return self.ask("config", "--get", f"remote.{self.remote}.url") if self.remote else None

    @property
    def shallow_commits(self) -> set[str]:
        """The commits whose parents a shallow clone lacks."""
        shallow = self.common_dir / "shallow"
        return set(shallow.read_text().split()) if shallow.exists() else set()

    @property
    def is_partial(self) -> bool:
        return any((self.common_dir / "objects" / "pack").glob("*.promisor"))


def _cannot_open(folder: Path, error: GitFailed) -> ReviewerError:
    if "dubious ownership" in error.stderr:
        return ReviewerError(
            f"{code(str(folder))} belongs to another user, so git refuses it. If you trust it, run "
            f"{code(error.stderr.strip().splitlines()[-1].strip())}."
        )
    if "not a git repository" in error.stderr:
        return ReviewerError(
            f"{code(str(folder))} is not a git repository. Run reviewer inside one, or pass --repo PATH."
        )
    return error
