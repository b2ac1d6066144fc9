"""Time a first review, the same again, a push of that change, and a push of prose alone.

    python -m benchmarks.reuse PATH

PATH is a clean clone, with the project installed in its `.venv`, whose tests pass. This deletes its cache,
and leaves it without reviewer's hook.
"""

import json
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from benchmarks.timing import REVIEWER, Cost, cold, cost, medians
from reviewer.git.repository import Repository
from reviewer.git.revisions import resolve

TIMES = 7
REMOTE = "benchmark"
REUSED = "These results are reused"


def time_reviews(folder: Path, base: str, scratch: Path) -> None:
    report = scratch / "report"
    review = [*REVIEWER, "review", f"--base={base}", f"--output={report}"]
    first = cold([*review, "--format=json"], folder)
    done = json.loads(report.read_text())
    click.echo(f"First review, of {len(done['files'])} files, tests {done['tests']['status']}: {first}")
    for form in ("json", "text", "html"):
        (again,) = medians(partial(cost, [*review, f"--format={form}"], folder), times=TIMES)
        if not says(report, REUSED):
            raise click.ClickException(f"The review was not reused. It left undone: {done['incomplete']}")
        click.echo(f"The same again, as {form}: {again}")


@contextmanager
def hook_and_remote(repository: Repository, folder: Path, scratch: Path) -> Iterator[None]:
    remote = str(scratch / "remote.git")
    repository.git("clone", "--quiet", "--bare", "--shared", str(repository.common_dir), remote)
    repository.git("remote", "add", REMOTE, remote)
    try:
        cost([*REVIEWER, "hook", "install"], folder)
        yield
    finally:
        cost([*REVIEWER, "hook", "uninstall"], folder)
        repository.git("remote", "remove", REMOTE)


def push(repository: Repository, folder: Path, base: str, head: str, expected: str, log: Path) -> Cost:
    """Time all of `git push`, from `base` to `head`."""
    repository.git("push", "--quiet", "--no-verify", "--force", REMOTE, f"{base}:refs/heads/main")
    command = f"git push --quiet {REMOTE} {head}:refs/heads/main 2>{shlex.quote(str(log))}"
    spent = cost(["sh", "-c", command], folder)
    if not says(log, expected):
        raise click.ClickException(f"The hook did not say '{expected}':\n{log.read_text()}")
    return spent


def commit_prose(repository: Repository, head: str, path: str, scratch: Path) -> str:
    """Add a line to a file, in a commit that no ref names."""
    environ = {"GIT_INDEX_FILE": str(scratch / "index")}
    text = repository.git("show", f"{head}:{path}") + "\nOne more line.\n"
    blob = repository.git("hash-object", "-w", "--stdin", stdin=text).strip()
    repository.git("read-tree", head, environ=environ)
    repository.git("update-index", "--cacheinfo", f"100644,{blob},{path}", environ=environ)
    tree = repository.git("write-tree", environ=environ).strip()
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    return repository.git(*identity, "commit-tree", "--no-gpg-sign", "-p", head, "-m", "Prose", tree).strip()


def says(file: Path, words: str) -> bool:
    return words in " ".join(file.read_text().split())


@click.command()
@click.argument("folder", metavar="PATH", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--base", default="HEAD~1", show_default=True, help="Where the reviewed change starts.")
@click.option("--prose", default="README.md", show_default=True, help="A document that no code names.")
def main(folder: Path, base: str, prose: str) -> None:
    repository = Repository.open(folder)
    base = resolve(repository, base, "--base")
    head = resolve(repository, "HEAD", "PATH")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        time_reviews(folder, base, scratch)
        pushes = {
            "A push of that change": (base, head, REUSED),
            "A push of prose alone": (head, commit_prose(repository, head, prose, scratch), "only prose"),
        }
        with hook_and_remote(repository, folder, scratch):
            for name, (start, end, expected) in pushes.items():
                run = partial(push, repository, folder, start, end, expected, scratch / "log")
                click.echo(f"{name}: {medians(run, times=TIMES)[0]}")


if __name__ == "__main__":
    main()
