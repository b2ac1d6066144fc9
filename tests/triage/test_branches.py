import json
import sys
from pathlib import Path

import jsonschema
import pytest

from reviewer.baseline import shared

TEST = "import calc\n\n\ndef test_value():\n    assert calc.VALUE == 1\n"


@pytest.fixture
def project(repo):
    repo.commit({"calc.py": "VALUE = 1\n", "test_calc.py": TEST})
    repo.history([2] * 25)
    for name, files in {
        "small": {"small.py": "a = 1\n"},
        "claude/large": {"large.py": "".join(f"name{n} = {n}\n" for n in range(40))},
        "medium": {"medium.py": "a = b = c = d = 1\n"},
        "breaks": {"calc.py": "VALUE = 2\n"},
    }.items():
        repo.branch(name, "main")
        repo.commit(files)
    return repo


def names(report):
    return [row["name"] for row in report["changes"]]


def test_close_review_comes_first_then_the_larger(project):
    report = project.json("triage", "small", "medium", "claude/large")
    assert names(report) == ["claude/large", "medium", "small"]
    first = report["changes"][0]
    assert (first["verdict"], first["tools"], first["net_units"]) == ("close-review", ["claude-code"], 120)
    schema = json.loads((Path(__file__).parents[2] / "docs/schemas/triage.json").read_text())
    jsonschema.validate(report, schema)


def test_no_code_runs_unless_asked(project):
    assert project.json("triage", "breaks")["changes"][0]["tests"] == "not-run"
    report = project.json("triage", "breaks", "small", "--run-tests", "--python", sys.executable)
    assert [(row["name"], row["group"]) for row in report["changes"]] == [
        ("small", "to-review"),
        ("breaks", "blocked"),
    ]


def test_a_broken_branch_costs_only_its_own_row(project):
    project.git("checkout", "-q", "--orphan", "unrelated")
    project.commit({}, "Another start")
    rows = project.json("triage", "missing", "unrelated", "small")["changes"]
    assert [row["group"] for row in rows] == ["to-review", "error", "error"]
    assert "Unknown revision `missing`" in rows[1]["reason"]


def test_nothing_but_broken_branches_is_an_error(project):
    assert project.cli("triage", "missing").exit_code == 2


def test_history_is_built_once(project, monkeypatch):
    built, build = [], shared.build_history
    monkeypatch.setattr(shared, "build_history", lambda *arguments: built.append(1) or build(*arguments))
    project.json("triage", "small", "medium", "claude/large")
    assert len(built) == 1


def test_the_text_has_one_row_each(project):
    lines = project.cli("triage", "small", "claude/large").stdout.splitlines()
    assert lines[0] == "To review: 2 changes"
    assert " ".join(lines[2].split()) == "claude/large close Large addition claude-code +120 120 not-run 0 d"
