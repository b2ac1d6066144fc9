"""`reviewer review --post`, from real commits to the comment."""

from math import inf

import pytest


def function(name, statements):
    return (
        f"def {name}(x):\n" + "".join(f"    x = x * {n} + 1\n" for n in range(statements)) + "    return x\n"
    )


@pytest.fixture
def number(repo, hosted, monkeypatch):
    """Of an open pull request that adds two functions."""
    repo.change({"README.md": "Sums"}, {"a.py": function("first", 20), "b.py": function("second", 20)})
    for name, value in hosted.environ().items():
        monkeypatch.setenv(name, value)
    return hosted.open_pull_request(repo.path, "feature")


def post(repo, number, *arguments):
    return repo.cli("review", "--no-tests", "--post", "--pr", number, *arguments)


def test_the_comment_is_what_the_markdown_format_prints(repo, hosted, number):
    result = post(repo, number, "--format", "markdown")
    assert result.exit_code == 0, result.output
    [comment] = hosted.comments(number)
    assert comment["body"] == result.stdout
    assert f"/{hosted.full_name}/blob/{repo.git('rev-parse', 'HEAD')}/a.py#L1" in comment["body"]
    assert f"Posted the comment: {comment['html_url']}" in result.stderr


def test_a_push_updates_the_comment_and_keeps_the_ticks_of_untouched_code(repo, hosted, number):
    post(repo, number)
    [comment] = hosted.comments(number)
    hosted.edit_comment(comment, comment["body"].replace("- [ ]", "- [x]"))
    pushed = repo.commit({"b.py": function("second", 21)})
    hosted.push(repo.path, "feature")

    assert "Updated the comment" in post(repo, number).stderr
    assert "Left the comment alone" in post(repo, number, "--head", "HEAD^").stderr

    [comment] = hosted.comments(number)
    boxes = {(line[:5], "/a.py#" in line) for line in comment["body"].splitlines() if "<!-- item=" in line}
    assert boxes == {("- [x]", True), ("- [ ]", False)}
    assert f"at `{pushed[:7]}`" in comment["body"]


@pytest.mark.parametrize(("method", "path"), [("POST", "/comments$"), ("GET", "/pulls/")])
def test_a_refusal_still_prints_the_review(repo, proxy, number, method, path):
    proxy.fail(method, path, 403, "Resource not accessible by integration", times=inf)
    result = post(repo, number)
    assert result.exit_code == 2
    assert "a.py" in result.stdout
    assert "pull-requests: write" in result.stderr


def test_a_bad_token_is_one_message(repo, number, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_expired")
    result = post(repo, number)
    assert result.exit_code == 2
    assert "Set GITHUB_TOKEN" in result.stderr
    assert "ghp_expired" not in result.output


@pytest.mark.parametrize("start", ["main", "feature"], ids=["beside it", "stacked on it"])
def test_another_branch_gets_no_comment(repo, hosted, number, start):
    repo.branch("other", start)
    repo.commit({"c.py": "c = 1\n"})
    result = post(repo, number)
    assert hosted.comments(number) == []
    assert f"`other` is not the branch of pull request {number}. Check out `feature`" in result.stderr


def test_a_commit_that_is_not_the_head_gets_no_first_comment(repo, hosted, number):
    repo.branch("other", "main")
    result = post(repo, number, "--head", repo.commit({"c.py": "c = 1\n"}))
    assert hosted.comments(number) == []
    assert "not the pull request's head" in result.stderr


def test_the_head_is_posted_under_any_local_name(repo, hosted, number):
    repo.branch("local-name")
    post(repo, number)
    assert len(hosted.comments(number)) == 1
