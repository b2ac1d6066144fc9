"""Which files differ, and how."""

import os

from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change

CODE = "".join(f"setting_{number} = {number}\n" for number in range(10))


def statuses(repo):
    return [(file.status, file.old_path, file.path) for file in repo.measure().files]


def test_a_symlink_or_submodule_named_like_source_is_listed_but_not_parsed(repo):
    commit = repo.commit({"real.py": CODE})
    repo.branch()
    (repo.path / "link.py").symlink_to("real.py")
    repo.git("add", "-A")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},module.py")
    repo.git("commit", "-qm", "Link")
    found = [(file.path, file.churn, file.unmeasured) for file in repo.measure().files]
    assert found == [("link.py", None, None), ("module.py", None, None)]


def test_a_file_that_becomes_a_symlink_loses_its_code(repo):
    repo.change({"a.py": CODE}, {"a.py": None})
    (repo.path / "a.py").symlink_to("b.py")
    repo.commit({})
    (file,) = repo.measure().files
    assert (file.status, file.units_deleted, file.cosmetic) == ("modified", 30, False)


def test_a_file_and_a_folder_trade_places(repo):
    repo.change({"tool": "text"}, {"tool": None, "tool/a.py": CODE})
    assert statuses(repo) == [("deleted", None, "tool"), ("added", None, "tool/a.py")]


def test_names_with_spaces_accents_and_bytes_that_are_not_utf8(repo):
    latin = os.fsdecode(b"caf\xe9")
    repo.change({f"{latin}.py": CODE}, {f"{latin}.py": None, f"{latin}/b.py": CODE, "déjà vu.py": "a = 1"})
    found = [(file["old_path"], file["path"], file["churn"]) for file in repo.json("measure")["files"]]
    assert found == [("caf\\xe9.py", "caf\\xe9/b.py", 0), (None, "déjà vu.py", 3)]


def test_the_no_diff_attribute_hides_nothing(repo):
    repo.change({".gitattributes": "*.py -diff\n", "a.py": "a = 1\n"}, {"a.py": "a = 2\n"})
    (file,) = repo.measure().files
    assert (file.churn, file.lines_added, file.lines_deleted) == (2, 1, 1)


def test_a_binary_file_has_no_line_counts(repo):
    (file,) = repo.change({}, {"logo.png": b"\x89PNG\0\0\n"}).measure().files
    assert (file.lines_added, file.lines_deleted, file.unmeasured) == (None, None, None)


def test_a_renamed_file_is_compared_with_its_old_self(repo):
    (file,) = repo.change({"a.py": CODE}, {"a.py": None, "pkg/b.py": CODE + "extra = 1\n"}).measure().files
    assert (file.status, file.old_path, file.units_added, file.units_deleted) == ("renamed", "a.py", 3, 0)


def test_code_renamed_to_what_is_not_source_is_deleted(repo):
    repo.change({"a.py": CODE}, {"a.py": None, "a.py.bak": CODE})
    assert statuses(repo) == [("deleted", None, "a.py"), ("added", None, "a.py.bak")]
    assert repo.measure().totals["python"].units_deleted == 30


def test_renames_do_not_stop_at_a_thousand(repo):
    repo.commit({f"old/{number}.txt": f"note {number}\n" for number in range(1100)})
    repo.branch()
    repo.git("mv", "old", "new")
    repo.commit({})
    files = find_change(Repository.open(repo.path), None, "HEAD").files
    assert {(file.old_path, file.path) for file in files} == {
        (f"old/{number}.txt", f"new/{number}.txt") for number in range(1100)
    }
