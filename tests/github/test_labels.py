import pytest

from reviewer.github.pulls import set_verdict_label
from tests.support.emulator_proxy import Answer


@pytest.fixture(autouse=True)
def blocked(pull):
    pull.hosted.call("POST", f"/issues/{pull.number}/labels", {"labels": ["reviewer:blocked"]})


def relabel(pull, github):
    set_verdict_label(github, github.pull_request(pull.number), "close-review")
    return {label["name"] for label in pull.hosted.call("GET", f"/issues/{pull.number}/labels")}


def test_an_old_label_that_is_gone_already_is_no_refusal(pull, proxy):
    proxy.fail("DELETE", "/labels/", 404, "Label does not exist", after_forwarding=True)
    assert relabel(pull, pull.connect()) == {"reviewer:close-review"}


def test_a_renamed_repository_is_labelled_under_its_old_name(pull, proxy):
    def moved(request):
        url = proxy.url + request.target.replace("owner/old", pull.hosted.full_name)
        return Answer.of(301 if request.method == "GET" else 307, {"url": url}, {"location": url})

    for method in ("GET", "POST", "DELETE"):
        proxy.supply(method, "^/repos/owner/old/", moved)
    assert relabel(pull, pull.connect(GITHUB_REPOSITORY="owner/old")) == {"reviewer:close-review"}
