"""The validation that every other test here leans on does object."""

import pytest

from tests.support.openapi import github_description

COMMENTS = "/repos/o/r/issues/1/comments"


@pytest.mark.parametrize(
    ("method", "target", "body", "complaint"),
    [
        ("PUT", COMMENTS, b"", "no such operation"),
        ("GET", f"{COMMENTS}?perpage=100", b"", "unknown parameter perpage"),
        ("GET", f"{COMMENTS}?per_page=all", b"", "per_page: 'all' is not of type 'integer'"),
        ("GET", "/repos/o/r/pulls/first", b"", "pull_number: 'first' is not of type 'integer'"),
        ("POST", COMMENTS, b"", "missing body"),
        ("POST", COMMENTS, b'{"body": 1}', "body: 1 is not of type 'string'"),
        ("POST", COMMENTS, b'{"body": "", "text": ""}', "'text' was unexpected"),
        ("PUT", "/repos/o/r/interaction-limits", b'{"limit": "all"}', "'all' is not one of"),
    ],
)
def test_a_wrong_request_is_a_violation(method, target, body, complaint):
    [violation] = github_description().violations(method, target, body)
    assert complaint in violation
