"""What kind of change it is: one to types alone, or a fix that comes with no test."""

from itertools import zip_longest

from reviewer.git.history import commits_of
from reviewer.git.titles import says_fix
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile


def changes_types_only(reading: Reading) -> bool:
    """Whether the implementation is edited, and only in its types, comments and layout."""
    files = [file for file in reading.files if file.role == "implementation"]
    # Small files first, since one edit to code settles it.
    files.sort(key=lambda file: file.new.blob.size if file.new.blob else 0)
    if not files or any(file.status != "modified" or file.comparison is None for file in files):
        return False
    return all(map(_runs_the_same, files))


def _runs_the_same(file: SourceFile) -> bool:
    assert file.comparison
    assert file.language
    if file.comparison.same_tree:
        return True
    old = file.language.without_types(file.old)
    new = file.language.without_types(file.new)
    return all(before == after for before, after in zip_longest(old, new))


def is_fix_without_a_test(reading: Reading) -> bool:
    if any(file.role == "test" for file in reading.files):
        return False
    # A language that we cannot read may keep its tests in the same file.
    if any(file.role == "implementation" and file.comparison is None for file in reading.files):
        return False
    if not any(totals.review_churn for totals in reading.measurement.totals.values()):
        return False
    commits = commits_of(reading.change)
    # Among many commits, a fix usually mends the branch's own work.
    if 2 * sum(says_fix(commit.message) for commit in commits) <= len(commits):
        return False
    return any(reading.roles.by_name(path) == "test" for path, _ in reading.change.head.blobs())
