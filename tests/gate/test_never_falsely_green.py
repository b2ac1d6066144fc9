"""The status agrees with a project's own test command, over generated projects and changes.

`GENERATED_SEEDS="1 2 3"` draws other examples, 40 for each seed.
"""

import os
import random
import subprocess
import sys

import pytest

from reviewer import pipeline
from reviewer.gate.plan import TestPlan
from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change
from reviewer.request import Request
from reviewer.settings import local_settings
from tests.gate.generated_projects import PROJECTS, REPORT, edits_of
from tests.gate.test_javascript import install
from tests.support.programs import require, search_path

EXAMPLES_PER_SEED = 40
IGNORED = f"node_modules\ntarget\nCargo.lock\n{REPORT}\n"
# The one fault that a project's own command may miss.
MAY_GO_UNNOTICED = "exit 0 early"


def draw(seed):
    """Draw projects in turn, so that every seed has all of them."""
    chance = random.Random(seed)
    names = chance.sample(list(PROJECTS), len(PROJECTS))
    for number in range(EXAMPLES_PER_SEED):
        name = names[number % len(names)]
        edit = "harmless" if chance.random() < 0.2 else chance.choice(list(edits_of(PROJECTS[name])))
        yield name, edit, chance.choice(["api", "hook"])


EXAMPLES = []
for seed in os.environ.get("GENERATED_SEEDS", "0").split():
    EXAMPLES += draw(seed)


def provide(needs, repo):
    for need in needs:
        if need in ("vitest", "jest"):
            install(repo, need)
        else:
            require(need)


def passes(project, repo):
    (repo.path / REPORT).unlink(missing_ok=True)
    command = ["bash", "-ec", f"ulimit -c 0\n{project.command}"]
    return subprocess.run(command, cwd=repo.path, capture_output=True, timeout=120).returncode == 0


def outcome_in(door, project, repo):
    change = find_change(Repository.open(repo.path), "main", "HEAD")
    if REPORT in project.command:
        if not (repo.path / REPORT).exists():
            # A job that died wrote no report, so the review runs the command itself.
            return repo.review(history=False, test_command=project.command, junit=REPORT).tests
        return repo.review(history=False, junit=repo.path / REPORT).tests
    if door == "api":
        return repo.review(history=False).tests
    plan = TestPlan(sys.executable, deep=False, reuse_passes=True)
    return pipeline.read_and_test(Request(change, local_settings(change.base), plan)).gate.outcome


@pytest.mark.parametrize(("name", "edit", "door"), list(dict.fromkeys(EXAMPLES)))
def test_the_status_agrees_with_the_projects_own_command(repo, monkeypatch, name, edit, door):
    monkeypatch.setenv("PATH", search_path())
    monkeypatch.setenv("npm_config_update_notifier", "false")
    project = PROJECTS[name]
    provide(project.needs, repo)
    repo.commit(project.files | {".gitignore": IGNORED})
    assert passes(project, repo), "the base must pass"

    # Touching the healthy code too gives its suite the chance to speak for the whole change.
    change = edits_of(project)[edit]
    for path, text in project.files.items():
        if path.endswith("other.py") and "tests/" not in path:
            change[path] = text + "TOUCHED = 0\n"
    repo.branch()
    repo.commit(change)
    head_passes = passes(project, repo)
    outcome = outcome_in(door, project, repo)

    if edit == "harmless":
        assert head_passes, "the edit must be harmless"
        assert outcome.status != "failed", outcome
    elif head_passes:
        assert edit == MAY_GO_UNNOTICED, "the edit must break the project's own command"
    else:
        assert outcome.status != "passed", outcome


def test_most_examples_must_break_their_project():
    breaking = [edit for _, edit, _ in EXAMPLES if edit not in ("harmless", MAY_GO_UNNOTICED)]
    assert len(breaking) > len(EXAMPLES) / 2
