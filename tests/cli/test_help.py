import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from reviewer.cli.main import cli


def commands(command=cli, words=()):
    yield words
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            if not (inner := command.get_command(context, name)).hidden:
                yield from commands(inner, (*words, name))


@pytest.mark.parametrize("words", list(commands()), ids=" ".join)
def test_every_help_has_examples_whose_flags_exist(words):
    shown = CliRunner().invoke(cli, [*words, "--help"]).stdout.replace("\\\n", "")
    examples = re.findall(r"^ +(?:\w+=\S+ )?reviewer (.*)", shown.partition("Example")[2], re.MULTILINE)
    assert examples
    for example in map(shlex.split, examples):
        named = max((known for known in commands() if tuple(example[: len(known)]) == known), key=len)
        known_flags = CliRunner().invoke(cli, [*named, "--help"]).stdout.partition("Options:")[2].split()
        assert {word for word in example if word.startswith("--")} <= set(known_flags)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", "review"),
        ("review --no-t", "--no-tests"),
        ("review --format s", "sarif"),
        ("hook i", "install"),
    ],
)
def test_bash_completes(typed, offered):
    script = f"""
        eval "$(_REVIEWER_COMPLETE=bash_source reviewer)"
        COMP_WORDS=(reviewer {typed}) COMP_CWORD={len(typed.split())}
        _reviewer_completion reviewer
        echo "${{COMPREPLY[@]}}"
    """
    environ = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=environ, text=True) == f"{offered}\n"
