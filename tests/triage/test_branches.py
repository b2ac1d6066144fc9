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


def test_all_is_every_branch_once_but_the_base(project, tmp_path):
    project.git("checkout", "-q", "main")
    clone = project.clone(tmp_path / "clone")
    clone.git("branch", "small", "origin/small")
    clone.branch("medium", "origin/medium")
    clone.commit({"more.py": "a = 1\n"})
    assert sorted(names(clone.json("triage", "--all"))) == [
        "medium",
        "origin/breaks",
        "origin/claude/large",
        "origin/medium",
        "small",
    ]
    assert names(clone.json("triage", "claude/*")) == ["origin/claude/large"]
    assert clone.json("triage", "origin/cl*")["changes"][0]["tools"] == ["claude-code"]


def test_a_glob_leaves_out_the_base_and_says_when_nothing_matches(project):
    assert names(project.json("triage", "m*", "medium")) == ["medium"]
    result = project.cli("triage", "codex/*")
    assert result.exit_code == 2
    assert "No branch matches `codex/*`" in result.stderr


def test_no_branch_but_the_base(repo):
    repo.commit({"a.py": "a = 1\n"})
    result = repo.cli("triage", "--all")
    assert (result.exit_code, result.stdout) == (0, "There is no branch but the base.\n")


def test_the_main_reason_is_a_finding_before_size(project):
    project.git("checkout", "-q", "claude/large")
    project.commit({"test_calc.py": "import pytest\n" + TEST.replace("def ", "@pytest.mark.skip\ndef ")})
    [row] = project.json("triage", "claude/large")["changes"]
    assert row["reason"] == "Test switched off, and 1 more"
