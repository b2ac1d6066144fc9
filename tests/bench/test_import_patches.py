import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from reviewer.bench.imports.patches import DoesNotApply, apply_patch
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot
from tests.support.quick import examples

START = "a = 1\nb = 2\nc = 3\n"
HEADER = "diff --git a/m.py b/m.py\n--- a/m.py\n+++ b/m.py\n"
HUNK = "@@ -1,3 +1,3 @@\n a = 1\n-b = 2\n+b = 5\n c = 3\n"
PATCH = HEADER + HUNK
NEW_FILE = "--- /dev/null\n+++ b/n.py\n@@ -0,0 +1 @@\n+n = 1\n"
fuzz = settings(deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


def applier(repo, files):
    commit = repo.commit(files)
    base = Snapshot(Repository.open(repo.path), commit)

    def applied(patch):
        change = apply_patch(base, commit, patch)
        return {file.path: file.new and file.new.data.decode() for file in change.files}

    return applied


@pytest.fixture
def applied(repo):
    return applier(repo, {"m.py": START})


@pytest.mark.parametrize(
    "patch",
    [
        PATCH,
        PATCH.replace("\n", "\r\n"),
        PATCH.rstrip(),
        f"\nHere is the fix:\n\n{PATCH}\n\n",
        PATCH.replace("-1,3 +1,3", "-40,3 +40,3"),
        "--- a/m.py\n+++ b/m.py\n" + HUNK,
        "--- old/m.py\t2024-01-01 10:00:00\n+++ new/m.py\t2024-01-02 10:00:00\n" + HUNK,
        "diff -ru a/m.py b/m.py\n--- a/m.py\n+++ b/m.py\n" + HUNK,
        "diff --git a/i.png b/i.png\nnew file mode 100644\nindex 0000000..1234567\n"
        "Binary files /dev/null and b/i.png differ\n" + PATCH,
    ],
    ids=["git", "crlf", "stripped", "prose", "offset", "plain", "folders", "diff -ru", "binary"],
)
def test_a_patch_applies_as_tools_and_models_write_it(applied, patch):
    assert applied(patch) == {"m.py": START.replace("2", "5")}


@pytest.mark.parametrize(
    "patch",
    [
        PATCH + NEW_FILE,
        NEW_FILE + PATCH,
        "--- a/m.py\n+++ b/m.py\n" + HUNK + NEW_FILE,
        PATCH + "diff --git a/n.py b/n.py\n" + NEW_FILE,
    ],
    ids=["git first", "plain first", "plain", "no mode"],
)
def test_no_file_of_a_patch_is_passed_over(applied, patch):
    assert applied(patch) == {"m.py": START.replace("2", "5"), "n.py": "n = 1\n"}


def test_an_empty_context_line_may_have_lost_its_space(repo):
    applied = applier(repo, {"m.py": "a = 1\n\nb = 2\n"})
    assert applied(HEADER + "@@ -1,3 +1,3 @@\n a = 1\n\n-b = 2\n+b = 5\n") == {"m.py": "a = 1\n\nb = 5\n"}


def test_a_blank_line_between_hunks_loses_neither(applied):
    patch = HEADER + "@@ -1 +1 @@\n-a = 1\n+a = 0\n\n@@ -3 +3 @@\n-c = 3\n+c = 0\n"
    assert applied(patch) == {"m.py": "a = 0\nb = 2\nc = 0\n"}


def test_removed_and_added_lines_may_look_like_a_header(repo):
    applied = applier(repo, {"m.py": "-- a/x.py\n"})
    assert applied(HEADER + "@@ -1 +1 @@\n--- a/x.py\n+++ b/x.py\n") == {"m.py": "++ b/x.py\n"}


def test_git_s_own_renames_deletions_and_quoted_names_apply(repo):
    applied = applier(repo, {"m.py": START * 5, "gone.py": "x = 1", "my möd.py": "y = 1"})
    after = {
        "m.py": None,
        "new.py": START * 5 + "d = 4\n",
        "gone.py": None,
        "my möd.py": "y = 2\n",
        "e.py": "",
    }
    repo.commit(after)
    assert applied(repo.git("diff", "HEAD~")) == {path: after[path] for path in after.keys() - {"m.py"}}


@pytest.mark.parametrize(
    "patch",
    [
        "I could not fix it.",
        PATCH.replace("c = 3", "c = 4"),
        PATCH.replace("m.py", "absent.py"),
        PATCH.replace("m.py", "../m.py"),
        NEW_FILE.replace("n.py", "../n.py"),
        NEW_FILE.replace("n.py", "m.py"),
        PATCH + PATCH,
        PATCH.replace("-1,3 +1,3", "-1,9 +1,9"),
        PATCH + "+d = 4\n",
        "--- a/m.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-a = 1\n",
    ],
)
def test_a_patch_that_cannot_be_applied_whole_gives_no_size(applied, patch):
    with pytest.raises(DoesNotApply):
        applied(patch)


def test_a_deletion_needs_no_mode(applied):
    patch = "diff --git a/m.py b/m.py\n--- a/m.py\n+++ /dev/null\n@@ -1,3 +0,0 @@\n-a = 1\n-b = 2\n-c = 3\n"
    assert applied(patch) == {"m.py": None}


def test_a_name_is_no_glob(repo):
    applied = applier(repo, {"app/[id].py": START})
    assert applied(PATCH.replace("m.py", "app/[id].py")) == {"app/[id].py": START.replace("2", "5")}


def test_the_users_git_settings_change_nothing(applied, monkeypatch, tmp_path):
    settings = tmp_path / "gitconfig"
    settings.write_text("[apply]\nignoreWhitespace = change\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    with pytest.raises(DoesNotApply):
        applied(PATCH.replace("c = 3", "c  =  3"))


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        (PATCH + "+d = 4\n", "changed lines that no hunk counts"),
        (PATCH.replace("c = 3", "c = 4"), "m.py:1"),
        (NEW_FILE.replace("n.py", "../n.py"), "`../n.py` is not a path inside the repository"),
    ],
)
def test_a_refusal_names_its_cause(applied, patch, cause):
    with pytest.raises(DoesNotApply, match=cause):
        applied(patch)


LINES = st.lists(st.sampled_from(["a = 1\n", "b = 2\n", "\n", "    pass\n", "-- a/x\n", "++ b/x\n", "é\f\n"]))


@settings(fuzz, max_examples=examples(30))
@given(before=LINES, after=LINES, context=st.integers(0, 3))
def test_any_diff_that_git_writes_leads_to_its_second_side(repo, before, after, context):
    applied = applier(repo, {"m.py": "".join(before).encode()})
    repo.write({"m.py": "".join(after).encode()})
    patch = repo.path.parent / "patch"
    repo.git("diff", f"-U{context}", f"--output={patch}")
    if before != after:
        assert applied(patch.read_text(encoding="utf-8")) == {"m.py": "".join(after)}


PIECES = st.sampled_from(
    [
        *(PATCH + NEW_FILE).splitlines(keepends=True),
        *("new file mode 100644\n", "deleted file mode 100644\n", "rename from m.py\n", "rename to \n"),
        *("copy from m.py\n", "copy to k.py\n", "similarity index 90%\n", "GIT binary patch\nliteral 9\n"),
        *("@@ -99999999999999999999,1 +0 @@\n", "\\ No newline at end of file\n", '"', "\0", "/", "../"),
        'diff --git "a/\\377.py" "b/\\000.py"\n',
    ]
) | st.text(max_size=5)


@settings(fuzz, max_examples=examples(300))
@given(edits=st.lists(st.tuples(st.integers(0, 12), st.integers(0, 2), PIECES), max_size=5))
@example(edits=[(1, 9, "")])
def test_a_damaged_patch_applies_or_is_refused(applied, edits):
    lines = (PATCH + NEW_FILE).splitlines(keepends=True)
    for place, removed, piece in edits:
        lines[place : place + removed] = [piece]
    patch = "".join(lines)
    try:
        files = applied(patch)
    except DoesNotApply:
        return
    written = {line for text in files.values() for line in (text or "").split("\n")}
    assert all(line in START or line in patch for line in written)
