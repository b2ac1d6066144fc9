"""Compare our unit counts with published ones.

    python benchmarks/published_units.py COUNTS.tsv pallets/flask=PATH psf/requests=PATH

The table's columns are task, repo, base, head, files (joined by commas), units_added and units_deleted.
"""

import csv
import sys
from pathlib import Path

import click

import reviewer

COLUMNS = ("task", "repo", "base", "head", "files", "units_added", "units_deleted")


def our_counts(row: dict[str, str], repository: str) -> str:
    """Added and deleted over the row's files, or why there are no counts."""
    try:
        changed = {file.path: file for file in reviewer.measure(repository, row["base"], row["head"]).files}
    except reviewer.ReviewerError as error:
        return str(error)
    added = deleted = 0
    for path in row["files"].split(","):
        file = changed.get(path)
        if file is None or file.units_added is None or file.units_deleted is None:
            return f"{path} was not measured"
        added += file.units_added
        deleted += file.units_deleted
    return f"+{added} -{deleted}"


@click.command()
@click.argument("table", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("repositories", nargs=-1, metavar="OWNER/NAME=PATH...")
def main(table: Path, repositories: tuple[str, ...]) -> None:
    """Measure each row of TABLE. Exits 1 unless all of them match."""
    paths = dict(argument.partition("=")[::2] for argument in repositories)
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines(), delimiter="\t"))
    if not rows or not all(row.get(column) for row in rows for column in COLUMNS):
        raise click.UsageError(f"{table} needs rows with these tab-separated columns: {', '.join(COLUMNS)}.")
    if missing := sorted({row["repo"] for row in rows if not paths.get(row["repo"])}):
        raise click.UsageError(f"Also pass {' '.join(f'{name}=PATH' for name in missing)}.")
    matches = 0
    for row in rows:
        published, ours = (
            f"+{row['units_added']} -{row['units_deleted']}",
            our_counts(row, paths[row["repo"]]),
        )
        matches += ours == published
        print(f"{row['task']:<28} {published:<12} {'matches' if ours == published else f'DIFFERS: {ours}'}")
    print(f"{matches} of {len(rows)} match")
    sys.exit(matches != len(rows))


if __name__ == "__main__":
    main()
