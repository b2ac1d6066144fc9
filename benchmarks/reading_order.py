"""The backtest's figures for several repositories, apart and pooled.

python benchmarks/reading_order.py COMMITS REPOSITORY...
"""

import sys
from pathlib import Path

from reviewer.backtest.replay import replay
from reviewer.backtest.scores import score
from reviewer.git.repository import Repository
from reviewer.git.revisions import resolve
from reviewer.report.backtest_text import render
from reviewer.settings import Settings


def main(commits: int, paths: list[str]) -> None:
    pooled = []
    for path in paths:
        repository = Repository.open(path)
        tip = resolve(repository, "HEAD", "the tip")
        changes, notes = replay(repository, tip, commits, Settings())
        pooled += changes
        print(Path(path).name, render(score(tip, changes, notes)), sep="\n", flush=True)
    print(render(score("pooled", pooled)))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
