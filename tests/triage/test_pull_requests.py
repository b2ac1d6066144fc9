import pytest

from reviewer.github import checks
from tests.support.emulator_server import TOKENS, VISITOR


class Project:
    """`origin` has every branch; `clone`, where triage runs, has only main."""

    def __init__(self, origin, clone, hosted):
        self.origin, self.clone, self.hosted = origin, clone, hosted

    def open(self, branch, statements=1, tests="success", **fields):
        self.origin.branch(branch, "main")
        head = self.origin.commit({f"{branch}.py": "".join(f"v{n} = {n}\n" for n in range(statements))})
        number = self.hosted.open_pull_request(self.origin.path, branch, **fields)
        self.hosted.add_check(head, "build", tests, workflow="Tests")
        return number, head

    def review(self, number, commit, event="APPROVE"):
        body = {"event": event, "commit_id": commit, "body": "Read."}
        self.hosted.call("POST", f"/pulls/{number}/reviews", body, token=TOKENS[VISITOR])

    def rows(self, *flags):
        return [(row["name"], row["group"]) for row in self.clone.json("triage", *flags)["changes"]]

    def labels(self, number):
        return sorted(label["name"] for label in self.hosted.call("GET", f"/issues/{number}/labels"))


@pytest.fixture
def project(repo, hosted, tmp_path, monkeypatch):
    repo.commit({"README": ""})
    for name, value in hosted.environ().items():
        monkeypatch.setenv(name, value)
    hosted.call("PUT", f"/collaborators/{VISITOR}", {"permission": "push"})
    return Project(repo, repo.clone(tmp_path / "clone"), hosted)


def test_the_blocked_drafts_and_approved_stand_apart(project):
    project.review(*project.open("approved"))
    project.open("draft", draft=True)
    project.open("failing", tests="failure")
    project.open("small")
    project.open("larger", 9)
    refs = project.clone.git("for-each-ref")
    assert project.rows() == [
        ("#5", "to-review"),
        ("#4", "to-review"),
        ("#3", "blocked"),
        ("#2", "draft"),
        ("#1", "approved"),
    ]
    assert project.clone.git("for-each-ref") == refs


def test_an_approval_counts_only_at_the_head_and_until_it_is_taken_back(project):
    project.review(project.open("stale")[0], project.origin.git("rev-parse", "main"))
    number, head = project.open("withdrawn")
    project.review(number, head)
    project.review(number, head, "REQUEST_CHANGES")
    assert {group for _, group in project.rows()} == {"to-review"}


def test_a_commit_that_cannot_be_fetched_costs_only_its_own_row(project):
    project.open("kept")
    project.open("lost", 2)
    project.origin.git("checkout", "-q", "main")
    project.origin.git("branch", "-D", "lost")
    project.origin.git("reflog", "expire", "--expire=now", "--all")
    project.origin.git("prune")
    assert project.rows() == [("#1", "to-review"), ("#2", "error")]


def test_a_base_that_moved_on_is_not_counted_as_the_change(project):
    project.origin.commit({"later.py": "a = b = c = 1\n"})
    project.open("after")
    assert project.clone.json("triage")["changes"][0]["net_units"] == 3


def test_requests_stay_under_three_for_each(project, proxy, monkeypatch):
    monkeypatch.setattr(checks, "_STATUS_TRIALS", 2)
    for number in range(6):
        project.open(f"change{number}")
    report = project.clone.json("triage")
    assert {row["tests"] for row in report["changes"]} == {"passed"}
    assert len(proxy.requests) <= 3 * 6
    assert "the rest were not asked for" in report["notes"][0]


def test_one_verdict_label_is_kept(project, proxy):
    number, _ = project.open("change")
    project.hosted.call("POST", f"/issues/{number}/labels", {"labels": ["bug", "reviewer:blocked"]})
    project.rows("--label")
    assert project.labels(number) == ["bug", "reviewer:standard-review"]
    proxy.requests.clear()
    project.rows("--label")
    assert proxy.writes == []


def test_a_refused_label_still_prints_the_table(project, proxy):
    project.open("change")
    proxy.fail("POST", "/labels$", 403)
    result = project.clone.cli("triage", "--label")
    assert (result.exit_code, "#1" in result.stdout) == (2, True)
    assert "`pull-requests: write`" in result.stderr


def test_no_open_pull_requests(project):
    assert project.clone.cli("triage").stdout == "There are no open pull requests.\n"


def test_merged_and_conflicting_pull_requests_are_marked(project):
    for branch in ("landed", "clashes", "clean"):
        project.open(branch)
    project.origin.git("checkout", "-q", "main")
    project.origin.commit({"landed.py": "v0 = 0\n", "clashes.py": "other = 1\n"})
    rows = project.clone.json("triage")["changes"]
    assert [(row["name"], row["merged"], row["conflicts"]) for row in rows] == [
        ("#3", False, False),
        ("#2", False, True),
        ("#1", True, False),
    ]


def test_a_second_run_sees_new_results_and_a_new_description(project):
    number, head = project.open("change")
    assert project.rows() == [("#1", "to-review")]
    project.hosted.call("PATCH", f"/pulls/{number}", {"body": "Generated with Claude Code"})
    assert project.clone.json("triage")["changes"][0]["tools"] == ["claude-code"]
    project.hosted.add_check(head, "pytest", "failure", workflow="Tests")
    assert project.rows() == [("#1", "blocked")]
