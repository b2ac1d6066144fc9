"""Review a repository's last merged changes, without tests, and write a JSON line for each.

python benchmarks/findings.py PATH --changes 200 > findings.jsonl
"""

import json
import time
from collections import Counter
from itertools import pairwise

import click
import msgspec

from reviewer import pipeline
from reviewer.baseline.shared import SharedHistory
from reviewer.git.history import first_parent_line
from reviewer.git.repository import Repository
from reviewer.measurement.changes import read_change
from reviewer.model.check_names import STATIC_CHECKS
from reviewer.request import Request
from reviewer.settings import Settings


@click.command()
@click.argument("path", type=click.Path(exists=True))
@click.option("--changes", default=200, show_default=True)
@click.option("--tip", default="HEAD", show_default=True, help="The last change.")
@click.option("--check", "only", multiple=True, type=click.Choice(STATIC_CHECKS), help="Run these alone.")
@click.option("--history", is_flag=True, help="Hold each change against the history before them all.")
def main(path: str, changes: int, tip: str, only: tuple[str, ...], history: bool) -> None:
    repository = Repository.open(path)
    settings = Settings(checks={name: "off" for name in STATIC_CHECKS if only and name not in only})
    line = first_parent_line(repository, tip, changes + 1)
    past = SharedHistory(repository, line[-1], settings)
    counts: Counter[str] = Counter()
    for head, base in pairwise(line):
        started = time.monotonic()
        change = read_change(repository, base, head)
        review = pipeline.review(Request(change, settings, history=past if history else None))
        counts.update({finding.severity for finding in review.findings})
        record = {
            "commit": head,
            "ai": review.authorship.ai,
            "verdict": review.verdict,
            "files": len(review.files),
            "seconds": round(time.monotonic() - started, 3),
            "findings": msgspec.to_builtins(review.findings),
            "notes": review.notes,
        }
        click.echo(json.dumps(record, ensure_ascii=False))
    click.echo(f"Of {len(line) - 1} changes, these have a finding of each severity: {dict(counts)}", err=True)


if __name__ == "__main__":
    main()
