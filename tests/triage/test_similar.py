import sys

import pytest

BASE = """def parse(message, options):
    content = message["content"]
    return [block["text"] for block in content]


def command(options):
    words = ["run"]
    if options.model:
        words.extend(["--model", options.model])
    if options.folder:
        words.extend(["--folder", options.folder])
    return words
"""
TEST = "from app import parse\n\n\ndef test_parse():\n    assert parse({'content': []}, None) == []\n"
CONTENT = '    content = message["content"]\n'
RETURN = "    return words\n"


def guard(condition, rest=""):
    check = f'    if {condition}:\n        raise TypeError("content must be a list")\n'
    return BASE.replace(CONTENT, CONTENT + check + rest)


def option(name):
    return BASE.replace(
        RETURN, f'    if options.{name}:\n        words.extend(["--{name}", options.{name}])\n{RETURN}'
    )


BRANCHES = {
    "long-fix": guard(
        "not isinstance(content, list)", "    content = [block for block in content if block]\n"
    ),
    "verbose": option("verbose"),
    "wrong-fix": guard("isinstance(content, list)"),
    "timeout": option("timeout"),
    "short-fix": guard("not isinstance(content, list)"),
    "strip": BASE.replace('block["text"]', 'block["text"].strip()'),
}


@pytest.fixture
def project(repo):
    repo.commit({"app.py": BASE, "test_app.py": TEST})
    for name, source in BRANCHES.items():
        repo.branch(name, "main")
        repo.commit({"app.py": source})
    repo.git("checkout", "-q", "main")
    return repo


def test_versions_of_one_fix_are_similar_and_other_edits_of_a_function_are_not(project):
    similar = {row["name"]: set(row["similar_to"]) for row in project.json("triage", "--all")["changes"]}
    fixes = {"long-fix", "short-fix", "wrong-fix"}
    assert similar == {name: fixes - {name} if name in fixes else set() for name in BRANCHES}


def test_they_stand_together_with_the_smallest_that_passes_first(project):
    (project.path / "reviewer.toml").write_text("mutation = false\n")
    arguments = ("*-fix", "strip", "--run-tests", "--python", sys.executable)
    rows = project.json("triage", *arguments)["changes"]
    assert [(row["name"], row["group"]) for row in rows] == [
        ("short-fix", "to-review"),
        ("long-fix", "to-review"),
        ("wrong-fix", "blocked"),
        ("strip", "to-review"),
    ]
    lines = project.cli("triage", *arguments).stdout.splitlines()
    sizes = ", ".join(str(row["churn"]) for row in rows[:3])
    assert lines[0] == "To review: 4 changes"
    assert lines[5] == f"  ↑ These 3 make much the same change, with a churn of {sizes}."


def test_a_version_of_a_merged_change_says_so(project):
    project.git("merge", "--squash", "short-fix")
    project.git("commit", "-m", "Squashed")
    lines = project.cli("triage", "long-fix", "short-fix").stdout.splitlines()
    assert lines[2].startswith("long-fix")
    assert lines[3] == "  ↑ Much like short-fix (merged)."
