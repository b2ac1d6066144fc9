import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import jsonschema
import pytest
from click.testing import CliRunner

from reviewer.cli.main import cli

SCHEMAS = Path(__file__).parents[2] / "docs/schemas"
REVIEW = [sys.executable, "-m", "reviewer", "review", "--test-command", "sleep 0.3"]


@pytest.fixture
def changed(repo):
    return repo.change({"a.py": "x = 1\n"}, {"a.py": "def f():\n    return 2\n", "b.rs": "", "c.png": b"\0"})


@pytest.mark.parametrize("name", ["review", "measure", "triage", "backtest", "settings"])
def test_the_published_schemas_are_current(name):
    printed = CliRunner().invoke(cli, ["schema", name]).stdout
    assert printed == (SCHEMAS / f"{name}.json").read_text(), "run `make schemas`"


@pytest.mark.parametrize(("command", "flags"), [("review", ["--test-command", "exit 1"]), ("measure", [])])
def test_json_meets_its_schema(changed, command, flags):
    schema = json.loads((SCHEMAS / f"{command}.json").read_text())
    assert list(jsonschema.Draft202012Validator(schema).iter_errors(changed.json(command, *flags))) == []


def test_output_goes_to_the_file_alone(changed, tmp_path):
    result = changed.cli("measure", "--output", tmp_path / "größe.txt")
    assert result.stdout == ""
    assert (tmp_path / "größe.txt").read_text(encoding="utf-8") == changed.cli("measure").stdout


def test_a_pipe_gets_no_progress_and_no_colour(changed):
    done = subprocess.run(REVIEW, cwd=changed.path, capture_output=True)
    assert done.stdout.startswith(b"Nothing found")
    assert done.stderr == b""


def on_a_terminal(changed, **variables):
    screen, terminal = os.openpty()
    environ = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    shown = b""
    with subprocess.Popen(REVIEW, cwd=changed.path, stdout=terminal, stderr=terminal, env=environ):
        os.close(terminal)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_progress_and_colour_unless_told_not_to(changed):
    shown, colour = on_a_terminal(changed), re.compile(rb"\x1b\[([\d;]*;)?[39][0-8][;m]")
    assert b"Running the test command" in shown
    assert colour.search(shown)
    assert not colour.search(on_a_terminal(changed, NO_COLOR="1"))


def test_a_name_cannot_send_escapes_to_the_terminal(repo):
    repo.change({"README": ""}, {"\x1b]0;title\x07.py": "x = 1\n"})
    for command in (["measure"], ["review", "--no-tests"]):
        assert "\\x1b]0;title\\x07.py" in repo.cli(*command).stdout


def test_measuring_loads_no_heavy_library(changed):
    script = (
        "import sys, reviewer; reviewer.measure(); print({'github', 'libcst', 'rich'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=changed.path, capture_output=True, text=True)
    assert done.stdout == "set()\n"


def test_a_change_with_no_code_says_what_it_holds(repo):
    repo.change({"a.py": "x = 1\n"}, {"tox.ini": "[tox]\n"})
    (repo.path / "a.py").chmod(0o755)
    repo.commit({})
    shown = " ".join(repo.cli("review", "--no-tests").stdout.split())
    assert "Configuration changes in `tox.ini`." in shown
    assert "formatting" not in shown
    assert "Check --base and --head" in repo.cli("review", "--no-tests", "--head=main").stdout
