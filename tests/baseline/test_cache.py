import errno
import shutil
from hashlib import blake2b
from pathlib import Path

import pytest

from reviewer.baseline import past_sizes


def cache_of(repo):
    [path] = (repo.path / ".git/reviewer").iterdir()
    return path


def test_after_a_review_only_new_commits_are_measured(project, baseline):
    project.branch()
    project.commit({"new.py": "x = 1"})
    project.review(tests=False)
    assert baseline(project)["newly_measured"] == 0
    project.git("branch", "--force", "main")
    found = baseline(project)
    assert (found["newly_measured"], found["samples"]) == (1, 21)


def test_a_reworded_commit_is_not_measured_again(project, baseline):
    baseline(project)
    project.git("commit", "--amend", "-m", "Reworded")
    assert baseline(project)["newly_measured"] == 0


def test_a_new_metric_or_new_roles_measure_afresh(project, baseline, monkeypatch):
    baseline(project)
    monkeypatch.setattr(past_sizes, "METRIC_VERSION", past_sizes.METRIC_VERSION + 1)
    assert baseline(project)["newly_measured"] == 20
    project.write({"reviewer.toml": 'roles.generated = ["past.py"]'})
    assert baseline(project)["samples"] == 0


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda content: b"", id="emptied"),
        pytest.param(lambda content: content[:-9], id="truncated"),
        pytest.param(lambda content: content[:-1] + bytes([content[-1] ^ 1]), id="one bit"),
        pytest.param(lambda content: blake2b(b"\x91\x01", digest_size=16).digest() + b"\x91\x01", id="shape"),
    ],
)
def test_a_damaged_cache_is_rebuilt(project, baseline, damage):
    expected = baseline(project)
    cache_of(project).write_bytes(damage(cache_of(project).read_bytes()))
    assert baseline(project) == expected
    assert baseline(project)["newly_measured"] == 0


def test_another_repositorys_cache_changes_nothing(project, baseline, tmp_path):
    expected = baseline(project)
    other = type(project).create(tmp_path / "other")
    other.commit({"README.md": "Words"})
    other.history([30] * 20)
    baseline(other)
    shutil.copyfile(cache_of(other), cache_of(project))
    assert baseline(project) == expected


def test_a_file_in_the_caches_place_is_left_alone(project, baseline):
    (project.path / ".git/reviewer").write_text("mine")
    assert [baseline(project)["newly_measured"] for _ in range(2)] == [20, 20]
    assert (project.path / ".git/reviewer").read_text() == "mine"


def test_a_read_only_cache_is_still_read(project, baseline, monkeypatch):
    baseline(project)
    project.commit({"new.py": "x = 1"})

    # File modes would not stop root.
    def refuse(path, content):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    assert [baseline(project)["newly_measured"] for _ in range(2)] == [1, 1]
