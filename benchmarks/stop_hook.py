"""Plant faults as an agent might, and time how soon the stop hook sends it back, beside plain pytest.

    python benchmarks/stop_hook.py PATH [PATH...]

Each PATH is a clean clone that this may edit, with the project installed editable in its `.venv`.
"""

import ast
import json
import os
import random
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import click

from reviewer.git.repository import Repository
from reviewer.measurement.names import path_role


def faults(folder: Path) -> Iterator[tuple[Path, int, bytes]]:
    """Yield files with the condition of one `if` in a function negated, in a fixed random order."""
    places = []
    for name in Repository.open(folder).git("ls-files", "*.py").splitlines():
        if path_role(name) != "implementation" or name.startswith(("examples/", "docs/")):
            continue
        for node in ast.walk(ast.parse((folder / name).read_bytes())):
            if isinstance(node, ast.If) and node.col_offset and node.test.lineno == node.test.end_lineno:
                places.append((folder / name, node.test))
    random.Random(0).shuffle(places)
    for path, condition in places:
        lines = path.read_bytes().splitlines(keepends=True)
        line = lines[condition.lineno - 1]
        start, end = condition.col_offset, condition.end_col_offset
        lines[condition.lineno - 1] = b"%snot (%s)%s" % (line[:start], line[start:end], line[end:])
        yield path, condition.lineno, b"".join(lines)


def timed(command: list[str], folder: Path, given: str = "") -> tuple[float, str]:
    environ = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    started = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=environ, input=given, capture_output=True, text=True)
    return time.monotonic() - started, done.stdout


def call_hook(moment: str, folder: Path, conversation: str) -> tuple[float, str]:
    command = [sys.executable, "-P", "-m", "reviewer", "hook", moment, "--agent", "claude"]
    seconds, answer = timed(command, folder, json.dumps({"session_id": conversation}))
    return seconds, json.loads(answer).get("reason", "")


@click.command()
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, resolve_path=True, path_type=Path)
)
@click.option(
    "--faults", "wanted", default=10, show_default=True, help="How many that tests notice, in each."
)
def main(paths: tuple[Path, ...], wanted: int) -> None:
    ratios = []
    for folder in paths:
        suite_seconds, _ = timed([str(folder / ".venv/bin/python"), "-m", "pytest"], folder)
        idle, sent_back = [], []
        for path, line, content in faults(folder):
            conversation = uuid.uuid4().hex
            call_hook("start", folder, conversation)
            idle.append(call_hook("stop", folder, conversation)[0])
            original = path.read_bytes()
            try:
                path.write_bytes(content)
                seconds, reason = call_hook("stop", folder, conversation)
            finally:
                path.write_bytes(original)
            is_noticed = "Make the code pass this test" in reason
            outcome = "a test fails" if is_noticed else "no test fails"
            click.echo(f"{path.relative_to(folder)}:{line}: {seconds:.1f} s, {outcome}")
            if is_noticed:
                sent_back.append(seconds)
            if len(sent_back) == wanted:
                break
        ratios += [seconds / suite_seconds for seconds in sent_back]
        click.echo(
            f"{folder.name}: the suite takes {suite_seconds:.1f} s. Medians: sent back after "
            f"{median(sent_back):.1f} s; a turn with no change takes {median(idle):.2f} s."
        )
    click.echo(f"The median over {len(ratios)} faults is {median(ratios):.2f} of the suite's time.")


if __name__ == "__main__":
    main()
