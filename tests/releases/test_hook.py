"""A pre-push hook that a release installed goes on working after an upgrade."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.releases.versions import Version
from tests.support.pushing import Pusher

EARLIER_HOOK = '#!/bin/sh\necho "the earlier hook ran"\n'


def site_packages(python):
    script = "import sysconfig; print(sysconfig.get_path('purelib'))"
    return Path(subprocess.check_output([python, "-I", "-c", script], text=True).strip())


class Installation(Version):
    """One environment, in which one version replaces another."""

    def __init__(self, folder):
        super().__init__(folder / "venv/bin/python", source=None)
        self._wheels = folder / "wheels"
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)

    def install(self, version):
        build = [sys.executable, "-m", "hatchling", "build", "--clean", "--target=wheel"]
        subprocess.run([*build, f"--directory={self._wheels}"], cwd=version.source, check=True)
        (wheel,) = self._wheels.glob("*.whl")
        pip = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--no-cache", "--offline"]
        subprocess.run([*pip, "--python", self.python, "--no-deps", "--reinstall", wheel], check=True)
        # The version's dependencies are borrowed, which saves installing them.
        (site_packages(self.python) / "dependencies.pth").write_text(str(site_packages(version.python)))


@pytest.fixture
def project(repo):
    project = Pusher(repo.path).start()
    project.publish("main")
    project.hook.parent.mkdir(exist_ok=True)
    project.hook.write_text(EARLIER_HOOK)
    project.hook.chmod(0o755)
    return project


def test_after_an_upgrade_in_place_the_hook_stops_a_failing_push_only(release, new, project, tmp_path):
    installation = Installation(tmp_path / "installation")
    installation.install(release)
    installation.run("hook", "install", cwd=project.path)
    installation.install(new)

    project.branch("failing")
    project.commit({"calc.py": "a = 2\n", "broken": ""})
    assert project.push("failing").returncode == 1

    project.branch("passing", "main")
    project.commit({"calc.py": "a = 3\n"})
    runs = project.runs
    pushed = project.push("passing")
    assert project.published == ["main", "passing"], pushed.stdout
    assert project.runs > runs
    assert "not reviewed" not in pushed.stdout
    assert "the earlier hook ran" in pushed.stdout


def test_installing_again_replaces_the_hook_and_does_not_chain_it(release, new, project):
    release.run("hook", "install", cwd=project.path)
    new.run("hook", "install", cwd=project.path)

    project.branch()
    project.commit({"calc.py": "a = 2\n"})
    pushed = project.push("feature")
    assert (pushed.returncode, project.runs) == (0, 1)
    assert pushed.stdout.count("the earlier hook ran") == 1
    assert str(release.python) not in project.git("config", "--local", "--list")


def test_uninstalling_puts_back_the_earlier_hook(release, new, project):
    settings = project.git("config", "--local", "--list")
    release.run("hook", "install", cwd=project.path)
    assert project.hook.read_text() != EARLIER_HOOK

    new.run("hook", "uninstall", cwd=project.path)
    assert list(project.hook.parent.iterdir()) == [project.hook]
    assert project.hook.read_text() == EARLIER_HOOK
    assert project.git("config", "--local", "--list") == settings
