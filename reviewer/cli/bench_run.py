"""`reviewer bench run`"""

import math
import shlex
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click
import msgspec

from reviewer.bench import live_table
from reviewer.bench.attempts import Attempt
from reviewer.bench.run import Run
from reviewer.bench.sandbox import open_sandbox
from reviewer.bench.selection import plain_name
from reviewer.bench.solvers.agent_command import command_agent
from reviewer.bench.solvers.model import ONE_FILE_ONLY, Model, connect
from reviewer.bench.solvers.presets import PRESETS, preset_agent
from reviewer.bench.solvers.solver import Solver
from reviewer.bench.task import Task
from reviewer.cli import options
from reviewer.cli.console import emit
from reviewer.errors import ReviewerError
from reviewer.prose import code, visible

_option = partial(click.option, show_default=True)


def _seconds(ctx: click.Context, parameter: click.Parameter, seconds: float) -> float:
    if not 0 < seconds < math.inf:
        raise click.BadParameter("give a number of seconds above 0.")
    return seconds


@click.command("run")
@_option("--model", "models", metavar="NAME", multiple=True, help="A model on the server. May repeat.")
@_option("--url", metavar="URL", help="The model server. Default: OLLAMA_HOST, else Ollama on this machine.")
@_option("--api", type=click.Choice(["ollama", "openai"]), help="Default: openai if the URL ends in /v1.")
@_option(
    "--agent", "presets", metavar="PRESET[:MODEL]", multiple=True, help=f"{', '.join(PRESETS)}. May repeat."
)
@_option(
    "--agent-command",
    "commands",
    metavar="CMD",
    multiple=True,
    help="Any other agent. It starts in a copy of the task, and gets the prompt on stdin, "
    "or in place of {prompt}. May repeat.",
)
@_option(
    "--name",
    "labels",
    metavar="NAME",
    multiple=True,
    help="What to call an --agent-command. Give one for each, in the same order.",
)
@_option(
    "--sandbox",
    "sandbox_line",
    metavar="CMD",
    help="A command that agents and tests run inside, such as bwrap. It must let them write to {folder}.",
)
@_option("--yes", is_flag=True, help="Agree that presets run without permission prompts.")
@_option(
    "--tasks",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of tasks. Default: the shipped ones.",
)
@_option("--task", "names", metavar="NAME", multiple=True, help="Only this task. May repeat.")
@options.python
@_option("--attempts", type=click.IntRange(1, 1000), metavar="N", default=1, help="Tries at each task.")
@_option(
    "--max-tokens", type=click.IntRange(1, 10**7), metavar="N", default=2048, help="For a model's answer."
)
@_option("--timeout", metavar="SECONDS", default=600.0, callback=_seconds, help="For solving a task.")
@_option("--test-timeout", metavar="SECONDS", default=60.0, callback=_seconds, help="For a task's tests.")
@options.formats()
@_option(
    "--output",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="bench-results.jsonl",
    help="The results file. Attempts that it already has are not repeated.",
)
def command(
    models: tuple[str, ...],
    url: str | None,
    api: str | None,
    presets: tuple[str, ...],
    commands: tuple[str, ...],
    labels: tuple[str, ...],
    sandbox_line: str | None,
    yes: bool,
    folder: Path | None,
    names: tuple[str, ...],
    python: str | None,
    attempts: int,
    max_tokens: int,
    timeout: float,
    test_timeout: float,
    output_format: str,
    output: Path,
) -> None:
    """Give tasks to models or agents, test what they write, and record its size.

    \b
    Example:
      reviewer bench run --model qwen2.5-coder:7b
    """
    if not (models or presets or commands):
        raise ReviewerError("Nothing to measure. Pass --model NAME, --agent PRESET or --agent-command CMD.")
    if (
        output == Path("-")
        or not output.absolute().parent.is_dir()
        or (output.exists() and not output.is_file())
    ):
        raise ReviewerError("--output must be a file in a folder that exists. Create it, or choose another.")
    named_commands = _named(commands, labels)
    tasks = _chosen_tasks(folder, python, names)
    sandbox = None if sandbox_line is None else open_sandbox(sandbox_line)
    solvers: list[Solver] = []
    if models:
        if all(len(task.solution_files) != 1 for task in tasks):
            raise ReviewerError(ONE_FILE_ONLY)
        server = connect(url, api)
        solvers += [Model(server, name, max_tokens, timeout) for name in _distinct(models)]
    solvers += [command_agent(line, name, timeout, sandbox) for line, name in named_commands]
    solvers += [preset_agent(choice, timeout, sandbox) for choice in _distinct(presets)]
    _refuse_namesakes(solvers)

    from reviewer.pipeline import check_only

    run = Run(solvers, tasks, attempts, test_timeout, output, check_only, sandbox)
    if presets:
        _ask_once(yes)
    width = max(len(task.name) for task in tasks) + 4
    ended = _follow(run, solvers, width, to_stderr=output_format == "json")
    if output_format == "json":
        emit(msgspec.json.encode(ended).decode() + "\n", None)
    click.echo(visible(f"To compare: reviewer bench board {shlex.quote(str(output))}"), err=True)


def _named(commands: Sequence[str], labels: Sequence[str]) -> Sequence[tuple[str, str | None]]:
    if not labels:
        return [(line, None) for line in dict.fromkeys(commands)]
    if len(labels) != len(commands):
        raise ReviewerError("Give one --name for each --agent-command, in the same order, or give none.")
    if not all(label.strip() and label.isprintable() for label in labels):
        raise ReviewerError("A --name is empty, or has a character that cannot be shown. Choose another.")
    return list(zip(commands, labels, strict=True))


def _distinct(entries: Sequence[str]) -> list[str]:
    return list({plain_name(entry): entry for entry in entries}.values())


def _refuse_namesakes(solvers: Sequence[Solver]) -> None:
    entries = [plain_name(solver.entry) for solver in solvers]
    for entry in entries:
        if entries.count(entry) > 1:
            raise ReviewerError(f"Two entries are called {code(entry)}. Choose another --name for one.")


def _chosen_tasks(folder: Path | None, python: str | None, names: Sequence[str]) -> list[Task]:
    from reviewer.bench.tasks.find import find_tasks

    tasks = find_tasks(folder, python)
    if unknown := set(names) - {task.name for task in tasks}:
        raise ReviewerError(
            f"There is no task {code(min(unknown))}. Give a name such as {code(tasks[0].name)}."
        )
    return [task for task in tasks if not names or task.name in names]


def _ask_once(yes: bool) -> None:
    click.echo("Presets switch off the agent's permission prompts: it can do whatever you can.", err=True)
    if not yes and not (sys.stdin.isatty() and click.confirm("Go on?", err=True)):
        raise ReviewerError(
            "No task was started. Pass --yes to agree, best with --sandbox or inside a container."
        )


def _follow(run: Run, solvers: Sequence[Solver], width: int, to_stderr: bool) -> list[Attempt]:
    def say(line: str) -> None:
        if to_stderr:
            click.echo(click.unstyle(line), err=True)
        else:
            emit(line + "\n", None)

    ended = []
    for solver in solvers:
        say(live_table.heading(solver.entry, width))
        its_own = []
        for attempt, resumed in run.attempts(solver):
            its_own.append(attempt)
            say(live_table.row(attempt, width, resumed))
        say(live_table.total(its_own))
        ended += its_own
    return ended
