from math import inf

import pytest

from reviewer.github.client import PostingRefused
from reviewer.report.markdown import render
from tests.support.emulator_server import TOKENS, VISITOR
from tests.support.reviews import make_file, make_item, make_review


@pytest.mark.parametrize("app", [None, "github-actions", "review-app"])
def test_one_comment_is_created_then_edited_in_place(pull, proxy, emulator, app):
    token = app and emulator.installation_token(app)
    posts = [pull.post(token=token), pull.post(token=token)]
    pull.push("second")
    posts.append(pull.post("second", token=token))
    assert [posted.outcome for posted in posts] == ["created", "unchanged", "updated"]
    assert {posted.url for posted in posts} == {pull.comments[0]["html_url"]}
    assert (pull.reviewed, proxy.writes) == (["second"], ["POST", "PATCH"])


def test_without_create_it_only_updates(pull):
    assert pull.post(create=False).sentence == "Posted no comment."
    pull.post()
    assert pull.post(create=False, verdict="close-review").outcome == "updated"


def test_it_is_found_on_a_later_page(pull, proxy):
    for _ in range(101):
        pull.hosted.add_comment(pull.number, "Talk")
    pull.post()
    assert pull.post(verdict="close-review").outcome == "updated"
    assert proxy.writes == ["POST", "PATCH"]


def test_comments_that_we_did_not_write_are_left_alone(pull, emulator):
    body, token = render(make_review()), emulator.installation_token()
    pull.hosted.add_comment(pull.number, body, token=TOKENS[VISITOR])
    pull.hosted.add_comment(pull.number, body, token=emulator.installation_token("review-app"))
    pull.hosted.add_comment(pull.number, f"Another workflow quotes:\n{body}", token=token)
    others = pull.comments
    assert pull.post(token=token).outcome == "created"
    assert pull.comments[:-1] == others


def test_a_bot_token_of_unknown_form_is_recognised_by_the_refusal(pull, proxy):
    proxy.fail("GET", "^/user$", 403, "Resource not accessible by integration")
    assert pull.connect().login() == "owner[bot]"


@pytest.mark.parametrize("app", ["github-actions", "review-app"])
def test_without_graphql_a_bot_still_ends_with_one_comment(pull, proxy, emulator, app):
    proxy.fail("POST", "^/graphql$", 404, times=inf)
    token = emulator.installation_token(app)
    pull.post(token=token)
    pull.push("second")
    assert pull.post("second", token=token).outcome == "updated"
    assert pull.reviewed == ["second"]


def test_ticks_survive_a_push_unless_their_code_changed(pull):
    pull.post(checklist=(make_item("kept"), make_item("changed")))
    [comment] = pull.comments
    pull.hosted.edit_comment(comment, comment["body"].replace("[ ]", "[X]").replace("\n", "\r\n").strip())
    assert pull.post(checklist=(make_item("kept"), make_item("changed"))).outcome == "unchanged"
    pull.push("second")
    pull.post("second", checklist=(make_item("kept"), make_item("changed", fingerprint="second")))
    items = [line for line in pull.comments[0]["body"].splitlines() if "<!-- item=" in line]
    assert [(line[:5], "`kept`" in line) for line in items] == [("- [x]", True), ("- [ ]", False)]


@pytest.mark.parametrize(
    ("recorded", "head", "reviewed", "outcome"),
    [
        pytest.param("second", "second", "first", "superseded", id="slow run"),
        pytest.param("first", "third", "second", "superseded", id="slow run while the newest is under way"),
        pytest.param("amended", "amended", "first", "superseded", id="slow run for a dropped commit"),
        pytest.param("first", "amended", "amended", "updated", id="force push"),
        pytest.param("second", "first", "first", "updated", id="force push back"),
        pytest.param("first", "first", "second", "updated", id="local commit"),
        pytest.param("third", "first", "second", "superseded", id="older local commit"),
    ],
)
def test_which_commit_keeps_the_comment(pull, recorded, head, reviewed, outcome):
    pull.push(recorded)
    pull.post(recorded)
    pull.push(head)
    assert pull.post(reviewed).outcome == outcome
    assert pull.reviewed == [reviewed if outcome == "updated" else recorded]


def test_a_damaged_header_is_repaired(pull):
    pull.hosted.add_comment(pull.number, "<!-- premerge-reviewer v1 head=nonsense -->")
    assert pull.post().outcome == "updated"


def test_a_retry_yields_to_a_push_that_came_during_its_wait(pull, proxy):
    pull.post()
    proxy.fail("PATCH", "/comments/", 502)
    # The second listing is the retry's.
    proxy.before("GET", "/comments$", lambda: None)
    proxy.before("GET", "/comments$", lambda: (pull.push("second"), pull.post("second")))
    assert pull.post(verdict="close-review").outcome == "superseded"
    assert pull.reviewed == ["second"]


@pytest.mark.parametrize(
    ("status", "after_forwarding", "writes"),
    [
        (502, True, ["POST"]),
        (None, True, ["POST"]),
        (502, False, ["POST", "POST"]),
        (429, False, ["POST", "POST"]),
    ],
)
def test_a_retry_never_posts_twice(pull, proxy, status, after_forwarding, writes):
    proxy.fail("POST", "/comments$", status, after_forwarding=after_forwarding)
    assert pull.post().outcome == "created"
    assert (pull.reviewed, proxy.writes) == (["first"], writes)


@pytest.mark.parametrize("after_forwarding", [True, False])
def test_a_failed_edit_is_retried(pull, proxy, after_forwarding):
    pull.post()
    pull.push("second")
    proxy.fail("PATCH", "/comments/", 500, after_forwarding=after_forwarding)
    assert (pull.post("second").outcome, pull.reviewed) == ("updated", ["second"])


@pytest.mark.parametrize(
    ("winner", "loser"), [("first", "second"), ("second", "first"), ("second", "second")]
)
def test_two_runs_that_both_found_no_comment_end_with_one(pull, proxy, winner, loser):
    def other_run():
        pull.push(winner)
        pull.post(winner)
        pull.push("second")

    proxy.before("POST", "/comments$", other_run)
    posted = pull.post(loser)
    assert proxy.writes.count("POST") == 2
    assert (pull.reviewed, posted.url) == (["second"], pull.comments[0]["html_url"])


@pytest.mark.parametrize("reviewed", ["main", "amended"])
def test_only_the_head_or_unpushed_work_on_it_gets_a_first_comment(pull, reviewed):
    assert pull.post(reviewed).outcome == "not-the-head"
    assert pull.comments == []


def test_a_comment_deleted_under_us_is_created_again(pull, proxy):
    pull.post()
    path = f"/issues/comments/{pull.comments[0]['id']}"
    proxy.before("PATCH", "/comments/", lambda: pull.hosted.call("DELETE", path))
    assert (pull.post(verdict="close-review").outcome, pull.reviewed) == ("created", ["first"])


def test_a_huge_review_is_accepted(pull):
    files = tuple(make_file(f"{'語' * 50}/{index}.py") for index in range(2000))
    assert pull.post(files=files).outcome == "created"


@pytest.mark.parametrize("exists", [False, True])
def test_a_read_only_token_is_told_what_it_lacks(pull, emulator, exists):
    if exists:
        pull.post(token=emulator.installation_token())
    with pytest.raises(PostingRefused, match="needs `pull-requests: write`"):
        pull.post(token=emulator.installation_token(pull_requests="read"), verdict="close-review")
    assert pull.waits == []
