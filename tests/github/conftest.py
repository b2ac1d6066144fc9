import pygit2
import pytest

from reviewer.github.client import connect
from reviewer.github.comment import post_review
from reviewer.github.location import locate
from tests.support.reviews import make_review


class OpenPullRequest:
    """A pull request at `first`. The local clone also has `second` and `third` after it, and `amended`."""

    def __init__(self, hosted, path):
        self.hosted = hosted
        self.waits = []
        self._path = path
        self._git = pygit2.init_repository(str(path), bare=True)
        self.commits = {}
        parents = {"main": None, "first": "main", "second": "first", "third": "second", "amended": "main"}
        for name, parent in parents.items():
            self._commit(name, parent)
        fields = {"title": "Sum faster", "body": "Why", "draft": True}
        self.number = hosted.open_pull_request(path, "first", **fields)

    def _commit(self, name, parent):
        who = pygit2.Signature("Test", "test@example.invalid", 1_700_000_000, 60)
        tree = self._git.TreeBuilder()
        tree.insert("sums.py", self._git.create_blob(name.encode()), pygit2.enums.FileMode.BLOB)
        parents = [self.commits[parent]] if parent else []
        commit = self._git.create_commit(f"refs/heads/{name}", who, who, f"{name}\n", tree.write(), parents)
        self.commits[name] = str(commit)

    def push(self, name):
        self.hosted.push(self._path, "first", name)

    def connect(self, **variables):
        environ = self.hosted.environ() | variables
        return connect(locate(None, environ), environ, sleep=self.waits.append)

    def post(self, name="first", *, token=None, create=True, **fields):
        github = self.connect(GITHUB_TOKEN=token) if token else self.connect()
        review = make_review(head_commit=self.commits[name], **fields)
        return post_review(github, self.number, review, is_ancestor=self._is_ancestor, create=create)

    def _is_ancestor(self, older, newer):
        return older in self._git and self._git.descendant_of(newer, older)

    @property
    def comments(self):
        return self.hosted.comments(self.number)

    @property
    def reviewed(self):
        """For each comment, the name of the commit that it speaks of."""
        names = {f"at `{commit[:7]}`": name for name, commit in self.commits.items()}
        return [name for comment in self.comments for text, name in names.items() if text in comment["body"]]


@pytest.fixture
def pull(hosted, tmp_path):
    return OpenPullRequest(hosted, tmp_path / "clone.git")
