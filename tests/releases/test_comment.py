"""A comment that a release's Action posted keeps its ticks and its jobs."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from tests.support.workflow import FAILING, PASSING, START, Project

CHANGE = {
    "double.py": "def double(x):\n    return x * factor\n",
    "half.py": "def half(x):\n    try:\n        return x / 2\n    except Exception:\n        pass\n",
    "test_calc.py": START["test_calc.py"].replace("\ndef", "import pytest\n\n@pytest.mark.skip\ndef"),
    "web.ts": "export function total() {\n  throw new Error('not implemented')\n}\n",
}


def step_environment(version, step, inputs, matrix):
    """Fill in a step's `env` as GitHub does. An expression that has no value here is empty."""
    context = {"toJSON(matrix)": json.dumps(matrix), "steps.install.outputs.python": str(version.python)}
    for name, declared in version.action["inputs"].items():
        context[f"inputs.{name}"] = inputs.get(name, declared.get("default", ""))

    def value_of(expression):
        first_choice = expression[1].split("||")[0].strip()
        return context.get(first_choice, "")

    return {name: re.sub(r"\$\{\{(.+?)\}\}", value_of, text) for name, text in step["env"].items()}


def run_job(version, project, system, report):
    """Run the reviewing step of the version's action.yml for one job of a matrix, and give its outputs."""
    (step,) = [step for step in version.action["runs"]["steps"] if step.get("id") == "review"]
    clone = project.checkout()
    clone.write({"report.xml": report})
    temp = Path(tempfile.mkdtemp(dir=project.repo.path.parent))
    (temp / "event").write_text(json.dumps(project.event))
    inputs = {"junit": "report.xml", "token": project.token, "fail-on": "never"}
    environ = {
        **os.environ,
        **project.environ(),
        **step_environment(version, step, inputs, {"os": system}),
        "GITHUB_EVENT_NAME": "pull_request",
        "GITHUB_EVENT_PATH": str(temp / "event"),
        "GITHUB_JOB": "test",
        "GITHUB_WORKFLOW_REF": f"{project.hosted.full_name}/.github/workflows/tests.yml@refs/pull/1/merge",
        "GITHUB_OUTPUT": str(temp / "outputs"),
        "GITHUB_STEP_SUMMARY": str(temp / "summary"),
        "RUNNER_TEMP": str(temp),
    }
    subprocess.run(["bash", "-c", step["run"]], cwd=clone.path, env=environ, check=True)
    return dict(line.split("=", 1) for line in (temp / "outputs").read_text().splitlines())


def ticked(project):
    (body,) = project.comments
    return set(re.findall(r"^- \[x\] .*<!-- item=(\w+) -->", body, re.MULTILINE))


def test_ticks_and_jobs_outlast_an_update_by_the_new_code(release, new, repo, hosted, emulator, git_server):
    project = Project(repo, hosted, emulator, git_server).open(CHANGE)
    run_job(release, project, "windows", FAILING)
    old_outputs = run_job(release, project, "linux", PASSING)
    (comment,) = hosted.comments(project.number)
    assert "test (windows)" in comment["body"]
    # The added words go when the comment is written anew.
    hosted.edit_comment(comment, comment["body"].replace("- [ ] ", "- [x] ") + "\nNot yet updated")
    ticks = ticked(project)
    assert len(ticks) >= 5

    outputs = run_job(new, project, "linux", PASSING)
    assert set(outputs) >= set(old_outputs)
    assert ticked(project) == ticks
    assert "Not yet updated" not in project.comments[0]
    assert "test (windows)" in project.comments[0]
    assert "Blocked" in project.comments[0]

    # The same job again replaces its result. Only the item for its failure goes.
    run_job(new, project, "windows", PASSING)
    assert "Blocked" not in project.comments[0]
    assert len(ticks - ticked(project)) == 1
