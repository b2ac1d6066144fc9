"""`reviewer bench import`"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
import msgspec

from reviewer.bench.attempts import Attempt, append_attempt, read_attempts
from reviewer.bench.imports import parsimony, swebench
from reviewer.bench.imports.records import read_records, typed
from reviewer.bench.selection import Key, is_measured, key_of
from reviewer.cli import options
from reviewer.cli.console import progress_display
from reviewer.errors import ReviewerError
from reviewer.git.repository import Repository
from reviewer.prose import code, count, visible

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_SHOWN_REASONS = 12


@click.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=_FILE)
@click.option("--dataset", type=_FILE, help="SWE-bench: the tasks, as JSON or JSONL.")
@click.option("--report", type=_FILE, help="SWE-bench: the evaluation's report.")
@click.option(
    "--repo",
    multiple=True,
    type=click.Path(path_type=Path),
    help="SWE-bench: a clone with the base commits. Repeat it for more. Default: the one around this folder.",
)
@click.option("--task-set", metavar="NAME", help="The set in which the board ranks these attempts.")
@options.output
def command(
    files: tuple[Path, ...],
    dataset: Path | None,
    report: Path | None,
    repo: tuple[Path, ...],
    task_set: str | None,
    output: Path | None,
) -> None:
    """Convert Parsimony's records, or SWE-bench predictions, to benchmark results.

    --output adds to the results that its file already has.

    \b
    Examples:
      reviewer bench import records.jsonl --output results.jsonl
      reviewer bench import preds.json --dataset verified.jsonl --report report.json --repo ../flask
    """
    known = read_attempts(output) if output and output.is_file() else []
    attempts: list[Attempt] = []
    predictions: list[swebench.Prediction] = []
    for path in files:
        records = read_records(path)
        keys = records[0] if isinstance(records[0], dict) else {}
        if "format_version" in keys:
            raise ReviewerError(f"{code(str(path))} holds results already. Use it as it is.")
        if "model_patch" in keys or "model_name_or_path" in keys:
            predictions += typed(records, swebench.Prediction, path, "SWE-bench prediction")
        else:
            found = typed(records, parsimony.Record, path, "Parsimony record or SWE-bench prediction")
            attempts += [parsimony.convert(record, task_set) for record in found]
    if predictions:
        if not (dataset and report):
            raise ReviewerError(
                "SWE-bench predictions need their tasks and outcomes. Add --dataset and --report."
            )
        clones = [Repository.open(path) for path in repo or [None]]
        with progress_display() as progress:
            attempts += swebench.convert(predictions, dataset, report, clones, task_set, progress)

    attempts = _distinct(attempts)
    if output:
        _add(output, attempts, known)
    else:
        click.echo(msgspec.json.Encoder().encode_lines(attempts), nl=False)
    _summarize(attempts)


def _distinct(attempts: Sequence[Attempt]) -> list[Attempt]:
    distinct: dict[Key, Attempt] = {}
    for attempt in attempts:
        if distinct.setdefault(key_of(attempt), attempt) != attempt:
            raise ReviewerError(
                f"Two records of {code(attempt.entry)} on {code(attempt.task)} disagree. "
                "Remove one, or import each run with its own --task-set or --output."
            )
    return list(distinct.values())


def _add(output: Path, attempts: Sequence[Attempt], known: Sequence[Attempt]) -> None:
    earlier = {key_of(attempt): attempt for attempt in known}
    for attempt in attempts:
        old = earlier.get(key_of(attempt))
        # Importing again with another clone must not lose what the first one measured.
        loses_size = old and old.status == attempt.status and is_measured(old) and not is_measured(attempt)
        if old != attempt and not loses_size:
            append_attempt(output, attempt)


def _summarize(attempts: Sequence[Attempt]) -> None:
    solved, measured = sum(one.status == "pass" for one in attempts), sum(map(is_measured, attempts))
    click.echo(f"Read {count(len(attempts), 'attempt')}: {solved:,} solved, {measured:,} measured.", err=True)
    reasons = Counter(attempt.reason for attempt in attempts if attempt.reason)
    for reason, number in reasons.most_common(_SHOWN_REASONS):
        click.echo(f"{number:>6,}  {visible(reason)}", err=True)
