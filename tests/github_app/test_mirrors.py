import random

import pytest

from github_app.mirrors import Mirrors
from github_app.orders import Order, review_apart
from reviewer.errors import ReviewerError
from reviewer.github.location import Server
from reviewer.model.results import TestOutcome

MIB = 2**20


@pytest.fixture
def fetch(repo, git_server, tmp_path):
    origin = git_server.create("owner/name")
    location = Server(api_url=git_server.url, web_url=git_server.url).repository("owner/name")
    repo.commit({"noise.bin": random.Random(0).randbytes(MIB)})

    def fetched(repository_id, cap):
        repo.git("push", "-q", origin.path, "main")
        mirrors, head = Mirrors(tmp_path / "mirrors", cap), repo.git("rev-parse", "HEAD")
        return mirrors.fetched((1, repository_id), location, "token", base="refs/heads/main", head=head)

    return fetched


def kept(tmp_path):
    return sorted(path.name for path in (tmp_path / "mirrors").iterdir())


def test_the_least_recently_used_mirror_goes_at_the_cap_unless_it_is_in_use(fetch, tmp_path):
    with fetch(1, 3.5 * MIB):
        for repository_id in (2, 3, 2, 4):
            with fetch(repository_id, 3.5 * MIB):
                pass
    assert kept(tmp_path) == ["1-1.git", "1-2.git", "1-4.git"]


def test_a_repository_over_the_cap_is_refused_and_not_kept(fetch, tmp_path):
    with pytest.raises(ReviewerError, match="REVIEWER_APP_DISK_MB"), fetch(1, MIB // 2):
        pass
    assert kept(tmp_path) == []


def test_a_second_fetch_brings_only_what_is_new(fetch, repo, git_server):
    with fetch(1, 9 * MIB):
        first = git_server.bytes_sent
    head = repo.commit({"small.py": "x = 1\n"})
    with fetch(1, 9 * MIB) as fetched:
        assert fetched.base == head
    assert git_server.bytes_sent - first < MIB / 100 < first


def test_a_name_that_is_no_utf8_comes_back_from_the_child(repo, tmp_path):
    repo.change({"a.py": "a = 1\n"}, {"caf\udce9.py": "b = 1\n"})
    base, head = repo.git("rev-parse", "main", "feature").split()
    limits = {"seconds": 120, "memory_bytes": 1024 * MIB}
    order = Order(
        mirror=str(repo.path / ".git"),
        base=base,
        head=head,
        tests=TestOutcome(status="not-run"),
        pull_request=None,
        **limits,
    )
    assert review_apart(order, tmp_path).totals["python"].units_added == 3
