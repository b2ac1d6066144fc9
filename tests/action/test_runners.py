"""What differs on real runners: the checkout's owner, the system, and the cache."""

import io
import os

import pytest
import yaml

from tests.support.programs import ROOT
from tests.support.workflow import PASSING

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


def test_the_baseline_is_saved_when_it_has_grown_and_github_allows_it(project):
    project.repo.commit({"past.py": "x = 1\n"})
    clone = project.open().checkout()

    assert project.run(clone=clone, report=PASSING).outputs["save-baseline"] == "true"
    assert "save-baseline" not in project.run(clone=clone, report=PASSING).outputs

    cold = project.checkout()
    assert "save-baseline" not in project.run("pull_request_target", clone=cold).outputs
    assert list(cold.path.glob(".git/reviewer/history-*"))


@pytest.mark.parametrize("recipe", ["tests.yml", "two-jobs.yml"])
def test_a_recipe_runs_on_the_default_branch_whose_cache_all_can_read(recipe):
    workflow = yaml.load((ROOT / "docs/workflows" / recipe).read_text(), yaml.BaseLoader)
    assert workflow["on"]["push"] == {"branches": ["main"]}


@pytest.fixture
def windows_text_files(monkeypatch):
    """Unless told otherwise, text is written as on Windows: in a code page, and with CRLF."""
    real_open = io.open

    def open_as_windows(file, mode="r", buffering=-1, encoding=None, errors=None, newline=None, **options):
        if "b" not in mode and "r" not in mode:
            encoding = "cp1252" if encoding in (None, "locale") else encoding
            newline = "\r\n" if newline is None else newline
        return real_open(file, mode, buffering, encoding, errors, newline, **options)

    monkeypatch.setattr(io, "open", open_as_windows)


def test_with_windows_text_files_git_and_the_shell_still_read_ours(project, windows_text_files):
    settings = 'setup_command = "pip --version"\ntest_command = "git rev-parse --verify refs/tags/v1-π"\n'
    project.repo.commit({"reviewer.toml": settings})
    clone = project.open().checkout()
    clone.git("tag", "v1-π")

    ended = project.run(clone=clone)

    assert ended.report["tests"]["status"] == "passed", ended.summary
