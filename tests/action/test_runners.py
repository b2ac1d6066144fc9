"""What differs on real runners: the checkout's owner, the system, and the cache."""

import os

RUNNER_USER = 1001


def give_to_another_user(folder, monkeypatch):
    if os.getuid() != 0:
        # Only root can give files away. git's own tests use this switch.
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        return
    for path in (folder, *folder.rglob("*")):
        os.chown(path, RUNNER_USER, RUNNER_USER)


def test_a_container_job_trusts_its_workspace_and_nothing_else(project, tmp_path, monkeypatch):
    clone = project.open().checkout()
    settings = (clone.path / ".git/config").read_bytes()
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "global"))
    give_to_another_user(clone.path, monkeypatch)

    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path / "elsewhere"))
    assert "belongs to another user" in project.run(clone=clone).log

    monkeypatch.setenv("GITHUB_WORKSPACE", str(clone.path))
    ended = project.run(clone=clone)

    assert (ended.code, ended.report["tests"]["passed"], ended.report["incomplete"]) == (0, 1, []), ended.log
    assert (clone.path / ".git/config").read_bytes() == settings
    assert not (tmp_path / "global").exists()
    assert "belongs to another user" in clone.cli("measure").output
