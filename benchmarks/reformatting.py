"""Count the churn between two formattings of the same files, which should be 0.

python benchmarks/reformatting.py ORIGINAL_FOLDER REFORMATTED_FOLDER
"""

from collections import Counter
from pathlib import Path

import click

from reviewer.languages.table import language_of
from reviewer.units.comparison import Comparison

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("original", type=FOLDER)
@click.argument("reformatted", type=FOLDER)
def main(original: Path, reformatted: Path) -> None:
    counts: Counter[str] = Counter()
    for path in sorted(original.rglob("*")):
        name, language = path.relative_to(original).as_posix(), language_of(path.name)
        if language is None or not path.is_file():
            continue
        sources = path.read_bytes(), (reformatted / name).read_bytes()
        old, new = (language.outline(source, name) for source in sources)
        comparison = Comparison(name, old, new)
        if sources[0] == sources[1]:
            outcome = "text unchanged"
        elif any(part.unread for part, _ in old + new):
            outcome = "not measured"
        else:
            outcome = "churn" if comparison.edits.churn else "cosmetic" if comparison.same_tree else "churn 0"
        counts[outcome] += 1
        if outcome not in ("cosmetic", "text unchanged"):
            click.echo(f"{name}: {outcome}")
    click.echo(dict(counts))


if __name__ == "__main__":
    main()
