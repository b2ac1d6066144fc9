import json
import shutil
import subprocess
from pathlib import Path

import pytest

from hooks.agents import AGENTS
from tests.support.stopping import Desk

THEIRS = {"model": "café", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}
SETTINGS = ".claude/settings.json"


@pytest.fixture
def desk(tmp_path):
    return Desk.create(tmp_path / "project")


def door(desk, command, agent="claude"):
    return desk.hook(command, "--agent", agent, "--repo", str(desk.path))


@pytest.mark.parametrize("agent", AGENTS)
def test_installing_is_safe_to_repeat_and_is_cleanly_undone(desk, agent):
    file = desk.path / AGENTS[agent].settings_file
    config = desk.git("config", "--local", "--list")
    assert door(desk, "install", agent).exit_code == 0
    once = file.read_text()
    door(desk, "install", agent)
    assert file.read_text() == once
    assert str(desk.path.parent) not in once
    door(desk, "uninstall", agent)
    assert not file.parent.exists()
    assert desk.git("config", "--local", "--list") == config


@pytest.mark.parametrize(("indent", "newline"), [(2, "\n"), (4, "\r\n"), ("\t", "\n")])
def test_other_settings_are_kept_to_the_byte(desk, indent, newline):
    content = (json.dumps(THEIRS, indent=indent, ensure_ascii=False) + "\n").replace("\n", newline).encode()
    desk.write({SETTINGS: content})
    door(desk, "install")
    theirs, _ = json.loads((desk.path / SETTINGS).read_bytes())["hooks"]["Stop"]
    assert [theirs] == THEIRS["hooks"]["Stop"]
    door(desk, "uninstall")
    assert (desk.path / SETTINGS).read_bytes() == content


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_as_windows_saves_them_are_read(desk, encoding):
    desk.write({SETTINGS: (json.dumps(THEIRS) + "\r\n").encode(encoding)})
    assert door(desk, "install").exit_code == 0
    assert json.loads((desk.path / SETTINGS).read_text("utf-8"))["model"] == "café"


@pytest.mark.parametrize("content", [b"// Mine.\n{}", b"[]", b'{"hooks": {"Stop": "say done"}}'])
def test_settings_that_cannot_be_read_are_left_alone(desk, content):
    desk.write({SETTINGS: content})
    result = door(desk, "install")
    assert result.exit_code == 2
    assert "settings.json" in result.stderr
    assert (desk.path / SETTINGS).read_bytes() == content


@pytest.mark.parametrize("is_installed", [True, False])
def test_the_command_needs_no_path_and_a_teammate_without_reviewer_gets_no_error(
    desk, tmp_path, is_installed
):
    desk.commit({})
    door(desk, "install")
    desk.write({"a.py": "x = missing\n"})
    if not is_installed:
        desk.git("config", "--unset", "reviewer.program")
    (tmp_path / "bin").mkdir()
    Path(tmp_path / "bin/git").symlink_to(shutil.which("git"))
    command = ["/bin/sh", "-c", AGENTS["claude"].command("stop")]
    environ = {"PATH": str(tmp_path / "bin")}
    done = subprocess.run(command, input="{}", cwd=desk.path, env=environ, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert ("reason" in json.loads(done.stdout)) == is_installed
