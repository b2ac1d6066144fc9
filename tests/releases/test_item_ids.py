"""A tick is kept by an item's id and fingerprint, so each item of a release must keep both."""

import sys

import pytest

from tests.releases import changes

GATE_CHECKS = {"old-test-fails", "test-proves-nothing", "test-run-tampered", "untested-change"}
TYPESCRIPT_CHECKS = {
    "test-removed",
    "test-skipped",
    "test-weakened",
    "error-swallowed",
    "placeholder",
    "duplicate-code",
    "ci-loosened",
}
SPREADS = pytest.mark.parametrize(
    ("files", "hits"),
    [(1, 1), (1, 3), (4, 1)],
    ids=["once", "in one file", "many files"],
)


@pytest.fixture
def assert_items_kept(release, new, repo):
    """Review with both versions. The release must raise each of `kinds`, and the new code all its items."""

    def compare(kinds, *options):
        before = release.json("review", "--python", sys.executable, *options, cwd=repo.path)["checklist"]
        after = new.json("review", "--python", sys.executable, *options, cwd=repo.path)["checklist"]
        unraised = set(kinds) - {kind_of(item) for item in before}
        assert not unraised, "This change must make the release raise these"

        kept = {(item["id"], item["fingerprint"]) for item in after}
        lost = [item for item in before if (item["id"], item["fingerprint"]) not in kept]
        assert not lost, "\n".join(describe_loss(item, after) for item in lost)

    return compare


def kind_of(item):
    return item["id"].partition(":")[0]


def describe_loss(lost, items):
    alike = [item for item in items if (kind_of(item), item["path"]) == (kind_of(lost), lost["path"])]
    now = "; ".join(map(describe, alike)) or "nothing"
    return f"{kind_of(lost)} in {lost['path']} loses its tick.\n  was {describe(lost)}\n  now {now}"


def describe(item):
    return f"{item['id']} {item['fingerprint']}: {item['evidence']}"


@SPREADS
def test_static_checks_of_python(files, hits, release, repo, assert_items_kept):
    before, after = changes.repeated(changes.PYTHON, files, hits)
    repo.change(changes.PYTHON_PROJECT | before, after)
    assert_items_kept(release.checks - GATE_CHECKS, "--no-tests", "--no-history")


@SPREADS
def test_static_checks_of_typescript(files, hits, release, repo, assert_items_kept):
    before, after = changes.repeated(changes.TYPESCRIPT, files, hits)
    before["tsconfig.json"] = '{"compilerOptions": {"strict": true}}'
    after["tsconfig.json"] = '{"compilerOptions": {"strict": false}}'
    repo.change(changes.TYPESCRIPT_PROJECT | before, after)
    assert_items_kept(TYPESCRIPT_CHECKS, "--no-tests", "--no-history")


def module(**returned):
    return "".join(f"def {name}():\n    return {value}\n\n" for name, value in returned.items())


def suite(**expected):
    tests = [
        f"def test_{name}():\n    assert calc.{name}() == {value}\n\n" for name, value in expected.items()
    ]
    return "import calc\n\n" + "".join(tests)


def test_changed_behaviour_and_lines_never_run(repo, assert_items_kept):
    repo.change(
        {"calc.py": module(one=1, two=2, three=3), "test_calc.py": suite(one=1, two=2, three=3)},
        {
            "calc.py": module(one=10, two=20, three=30, never_run=4),
            "test_calc.py": suite(one=10, two=20),
            "many.py": module(a=1, b=2, c=3, d=4),
        },
    )
    assert_items_kept({"old-test-fails", "untested-change"})


def test_new_tests_that_prove_nothing(repo, assert_items_kept):
    repo.change(
        {"calc.py": module(one=1, two=2, three=3), "test_calc.py": suite(one=1)},
        {"calc.py": module(one=1, two="1 + 1", three=3), "test_calc.py": suite(one=1, two=2, three=3)},
        "Fix two",
    )
    assert_items_kept({"test-proves-nothing"})


def test_a_failing_test_and_a_tampered_run(repo, assert_items_kept):
    overwrite = "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"
    repo.change(
        {"calc.py": module(one=1), "test_calc.py": suite(one=1)},
        {"calc.py": module(one=2), "conftest.py": overwrite},
    )
    assert_items_kept({"test-failed", "test-run-tampered"})


def assignments(name, count):
    return "".join(f"{name}_{number} = {name}({number})\n" for number in range(count))


def test_growth_a_migration_an_unmeasured_file_and_reading(repo, assert_items_kept):
    repo.commit({"calc.py": module(one=1, two=2)})
    repo.history(range(1, 31))
    repo.change(
        {},
        {
            "table.py": assignments("int", 300),
            "calc.py": module(one="1 if two() else 0", two="[2, 3][0]"),
            "shop/migrations/0001_start.py": "operations = ['create']\n",
            "native.rs": "fn main() {}\n",
        },
    )
    assert_items_kept({"growth", "migration", "unmeasured", "read"}, "--no-tests")


@pytest.mark.parametrize(
    ("kind", "table"), [("deletion", ""), ("rewrite", assignments("str", 300))], ids=["deletion", "rewrite"]
)
def test_other_sizes(kind, table, repo, assert_items_kept):
    repo.commit({"table.py": assignments("int", 300)})
    repo.history([2] * 120)
    repo.change({}, {"table.py": table})
    assert_items_kept({kind}, "--no-tests")
