"""Our reading of trees, compared with git's."""

import pygit2
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewer.git.repository import Repository
from reviewer.git.trees import differing_entries
from tests.support.quick import examples

NAMES = st.sampled_from(["a", "a.py", "a b", "é", "100644 a", "x\ny"])
FILES = st.tuples(st.sampled_from([0o100644, 0o100755, 0o120000]), st.sampled_from([b"", b"1", b"2"]))
TREES = st.dictionaries(NAMES, st.recursive(FILES, lambda inner: st.dictionaries(NAMES, inner), max_leaves=6))


def write(store, tree):
    builder = store.TreeBuilder()
    for name, entry in tree.items():
        if isinstance(entry, dict):
            builder.insert(name, write(store, entry), 0o40000)
        else:
            builder.insert(name, store.create_blob(entry[1]), entry[0])
    return builder.write()


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=examples(100),
    suppress_health_check=list(HealthCheck),
)
@given(TREES, TREES)
def test_the_same_paths_differ_as_for_git(repo, old, new):
    trees = [write(pygit2.Repository(repo.path), tree) for tree in (old, new)]
    ours = [path for path, *_ in differing_entries(Repository.open(repo.path), *trees)]
    assert sorted(ours) == sorted(repo.git("diff-tree", "-r", "-z", "--name-only", *trees).split("\0")[:-1])
