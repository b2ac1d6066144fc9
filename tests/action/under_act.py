"""Stories for act. test_shipped.py starts them, each in a network namespace of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.programs import TOOLS, require
from tests.support.repository import Repo
from tests.support.silencing import BROKEN_AND_LOOSENED, COUNTER
from tests.support.workflow import DOUBLE, PASSING

ROOT = TOOLS.parent
SHIPPED = ("action.yml", "pyproject.toml", "constraints.txt", "README.md", "reviewer", "scripts")
PYTHONS = ("python", "python3", *(f"python3.{minor}" for minor in range(11, 15)))
IMPOSTOR = "raise SystemExit('the project shadowed the Action')\n"


def composite(script, inputs, outputs=()):
    return {
        "name": "Stand-in",
        "description": "For an action that needs GitHub's services.",
        "inputs": {name: {"description": name} for name in inputs},
        "outputs": {
            name: {"description": name, "value": f"${{{{ steps.it.outputs.{name} }}}}"} for name in outputs
        },
        "runs": {"using": "composite", "steps": [{"id": "it", "shell": "bash", "run": script}]},
    }


def python_in_a_container(prefix):
    """Copy this Python so that, like setup-python's, it needs a library that it does not find by itself."""
    (prefix / "bin").mkdir(parents=True)
    (prefix / "lib").mkdir()
    for entry in Path(sys.base_prefix, "lib").iterdir():
        (prefix / "lib" / entry.name).symlink_to(entry)
    libc = re.search(r"/\S+/libc[.-]\S+", Path("/proc/self/maps").read_text())[0]
    (prefix / "lib/libq.so.6").symlink_to(libc)
    program = Path(sys.executable).read_bytes()
    program = program.replace(b"libc.so.6", b"libq.so.6").replace(b"$ORIGIN/../lib", b"$ORIGIN/../nil")
    python = prefix / "bin/python"
    python.write_bytes(program)
    python.chmod(0o755)
    assert b"libq.so.6" in subprocess.run([python, "-V"], capture_output=True).stderr
    return python


class Act:
    def __init__(self, project, folder):
        links = json.loads(subprocess.check_output([require("ip"), "-json", "link", "show", "up"]))
        assert [link["ifname"] for link in links] == ["lo"], "act must have loopback alone"
        self.project, self.folder, self.cache = project, folder, folder / "cache"
        self.cache.mkdir(parents=True)
        Repo.create(folder / "work").commit({})  # act asks its own folder for a commit.
        # Like a version manager's shims for versions that are not installed.
        for name in PYTHONS:
            self.write_program(name, "exit 127")
        (folder / "action").mkdir()
        for name in SHIPPED:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(
                ROOT / name, folder / "action" / name
            )
        stand_ins = {
            "cache/restore": composite(
                f'mkdir -p .git/reviewer; cp -r "{self.cache}/." .git/reviewer',
                ["path", "key", "restore-keys"],
            ),
            "cache/save": composite(f'cp ${{{{ inputs.path }}}} "{self.cache}"', ["path", "key"]),
            "setup-python": composite(
                f'echo "python-path={python_in_a_container(folder / "toolcache")}" >> "$GITHUB_OUTPUT"',
                ["python-version", "update-environment"],
                ["python-path"],
            ),
        }
        for name, action in stand_ins.items():
            self._write(f"actions/{name}/action.yml", yaml.safe_dump(action))

    def _write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def write_program(self, name, line):
        self._write(f"bin/{name}", f"#!/bin/sh\n{line}\n").chmod(0o755)

    def give_python(self):
        self.write_program("python3", f'exec "{sys.executable}" "$@"')

    def run(self, name, event, clone, step, before=()):
        """One job: the checkout, the Action, and a step that shows what the Action left behind."""
        after = 'echo "verdict=$VERDICT"; test -s "$REPORT"; test "$PATH" = "$(cat path-before)"'
        after += '; test -z "$LD_LIBRARY_PATH"'
        outputs = {"VERDICT": "${{ steps.it.outputs.verdict }}", "REPORT": "${{ steps.it.outputs.report }}"}
        steps = [
            {"run": f'cp -a "{clone.path}/." . && echo "$PATH" > path-before'},
            *before,
            {"id": "it", "uses": "OWNER/reviewer@REF", **step},
            {"run": after, "env": outputs},
        ]
        job = {"runs-on": "ubuntu-latest", "strategy": {"matrix": {"python": ["3.9"]}}, "steps": steps}
        done = self._start(name, event, {"test": job}, self._local_actions())
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def reviews_in(self, recipe, name, event, failing=None):
        """How often a recipe's job `reviewer` reaches the Action. Every action is a stand-in here."""
        job = yaml.safe_load((ROOT / "docs/workflows" / recipe).read_text())["jobs"]["reviewer"]
        job.pop("needs", None)
        actions = {}
        for step in job["steps"]:
            action = step["uses"].partition("@")[0]
            script = "exit 1" if action == failing else f"echo reached {action}"
            stand_in = yaml.safe_dump(composite(script, step["with"]))
            actions[step["uses"]] = self._write(f"stand-ins/{action}/action.yml", stand_in).parent
        return self._start(name, event, {"reviewer": job}, actions).stdout.count("| reached OWNER/reviewer")

    def _start(self, name, event, jobs, actions):
        workflow = self._write("work/workflow.yml", json.dumps({"on": name, "jobs": jobs}))
        variables = self.project.environ() | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": os.environ["WHEELS"]}
        token = variables.pop("GITHUB_TOKEN")
        command = [
            *(require("act"), name, "-W", workflow, "-e", self._write("event.json", json.dumps(event))),
            *("-P", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--no-cache-server"),
            *("--artifact-server-addr", "127.0.0.1", "--cache-server-addr", "127.0.0.1"),
            *("--action-offline-mode", "--pull=false", "-s", f"GITHUB_TOKEN={token}"),
            *(f"--env={key}={value}" for key, value in variables.items()),
            *(f"--local-repository={remote}={folder}" for remote, folder in actions.items()),
        ]
        environ = {
            "HOME": str(self.folder),
            "PATH": f"{self.folder}/bin:/usr/bin:/bin",
            "ACT_DISABLE_VERSION_CHECK": "1",
            "DOCKER_HOST": f"unix://{self.folder}/no-docker.sock",
        }
        return subprocess.run(command, cwd=workflow.parent, env=environ, capture_output=True, text=True)

    def _local_actions(self):
        found = {"OWNER/reviewer@REF": self.folder / "action"}
        for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]:
            if "uses" in step:
                path, ref = step["uses"].split("@")
                repository = "/".join(path.split("/")[:2])
                found[f"{repository}@{ref}"] = self.folder / repository
        return found


@pytest.fixture
def act(project, tmp_path):
    return Act(project, tmp_path / "act")


def test_same_repository(project, act):
    project.repo.commit({"past.py": "x = 1\n"})
    project.open({**DOUBLE, "reviewer/__init__.py": IMPOSTOR, "venv.py": IMPOSTOR, "pip.py": IMPOSTOR})
    act.give_python()

    log = act.run("pull_request", project.event, project.checkout(), {"env": {"PYTHONPATH": "."}})

    assert "verdict=standard-review" in log
    assert ["1 test passes" in comment for comment in project.comments] == [True]
    assert list(act.cache.glob("history-*"))


def test_fork(project, act, proxy):
    """The runner has no Python here. The fork's run cannot comment, and the one that follows it does."""
    clone = project.open(fork=True).checkout()
    clone.write({"report.xml": PASSING})
    proxy.fail("POST", "/comments", 403, "Resource not accessible by integration")

    log = act.run("pull_request", project.event, clone, {"with": {"junit": "report.xml"}})

    assert "job summary only" in log
    assert "1 test passes" in log
    assert not project.comments

    project.hosted.add_check(project.head, "test", "success")
    act.run("workflow_run", project.finished_run(), project.checkout("main"), {})

    assert ["Tests pass" in comment for comment in project.comments] == [True]


def test_readme_recipe(project, act):
    """A branch breaks the code, and loosens the test that would fail."""
    recipe = re.search(r"```yaml\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    run_tests, action = yaml.safe_load(recipe[recipe.index("    steps:") :])["steps"]
    project.repo.commit(COUNTER)
    project.open(BROKEN_AND_LOOSENED)
    act.give_python()
    act.write_program("pytest", f'exec "{sys.executable}" -m pytest "$@"')

    act.run("pull_request", project.event, project.checkout(), action, before=[run_tests])

    assert ["Failing test silenced" in comment for comment in project.comments] == [True]


def test_recipes(project, act):
    def finished_run(repository, branch):
        run = {"event": "pull_request", "head_branch": branch, "head_repository": {"full_name": repository}}
        return {"workflow_run": run}

    assert act.reviews_in("forks.yml", "workflow_run", finished_run("visitor/fork", "feature")) == 1
    # `permissions` raises Dependabot's token, so the first workflow has commented.
    by_dependabot = finished_run(project.hosted.full_name, "dependabot/pip/click-9")
    assert act.reviews_in("forks.yml", "workflow_run", by_dependabot) == 0
    assert act.reviews_in("two-jobs.yml", "pull_request", {}, failing="actions/download-artifact") == 1
