"""Which changes are prose that no test reads, and what the hooks do with one."""

import pytest

from reviewer.gate.prose_alone import is_prose_alone
from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change
from reviewer.settings import read_settings
from tests.support.pushing import Pusher

PROJECT = {
    "README.md": "Words.",
    "docs/old.md": "Words.",
    "docs/conf.py": 'source_suffix = ".md"',
    "pyproject.toml": '[project]\nreadme = "README.md"\n[tool.pytest.ini_options]\ntestpaths = ["tests"]',
    "app/__init__.py": "# See https://example.com/docs/app\n",
    "scripts/release.py": 'open("README.md")',
    "tests/test_app.py": "def test_app(): pass",
}
README, GUIDE = {"README.md": "More."}, {"docs/guide.md": "More."}


def is_prose(repo):
    change = find_change(Repository.open(repo.path), "main", "HEAD")
    return is_prose_alone(change, change.base, read_settings(repo.path))


def test_documents_at_the_top_and_under_docs_are_prose(repo):
    edits = {**README, **GUIDE, "docs/old.md": None, "LICENSE": "Free.", "changelog/12.bugfix.rst": "Fixed."}
    assert is_prose(repo.change(PROJECT, edits))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {}),
        ({}, {**README, "app/__init__.py": ""}),
        ({}, {"README.md": None}),
        ({}, {"requirements.txt": "click"}),
        ({}, {"docs/requirements.txt": "sphinx"}),
        ({}, {"AGENTS.md": "Rules."}),
        ({}, {"app/help.md": "Data."}),
        ({}, {"tests/expected.md": "Data."}),
        ({}, {"docs/prompts/system.md": "Data."}),
        ({}, {"docs/fixtures/page.md": "Data."}),
        ({"docs/__init__.py": ""}, GUIDE),
        ({"tests/test_readme.py": 'open("README.md")'}, README),
        ({"tests/test_docs.py": '(ROOT / "docs").iterdir()'}, GUIDE),
        ({"tests/test_docs.py": 'ROOT.rglob("*.md")'}, GUIDE),
        ({"tests/test_release.py": "from scripts import release"}, README),
        ({"help.go": "//go:embed docs"}, GUIDE),
        ({"conftest.py": "from sybil import Sybil"}, GUIDE),
        ({"pytest.ini": "[pytest]\naddopts = --doctest-glob=*"}, README),
        ({"pytest.ini": "[pytest]\ntestpaths = tests docs"}, GUIDE),
        ({"package.json": '{"scripts": {"test": "markdownlint ."}}'}, README),
        ({"reviewer.toml": 'test_command = "make check"'}, README),
        ({"reviewer.toml": 'suites = [{paths = ["docs/**"], command = "make html"}]'}, GUIDE),
        ({"reviewer.toml": 'roles = {other = ["docs/**"]}'}, GUIDE),
    ],
    ids=lambda files: "+".join(files),
)
def test_what_tests_may_read_is_not_prose_alone(repo, before, after):
    assert not is_prose(repo.change({**PROJECT, **before}, after))


def test_nor_is_what_a_package_links_to(repo):
    repo.write(PROJECT)
    (repo.path / "app/help").symlink_to("../docs")
    assert not is_prose(repo.change({}, GUIDE))


def test_a_push_of_prose_alone_runs_no_tests_and_says_why(tmp_path):
    project = Pusher.create(tmp_path / "project").start()
    project.commit({"reviewer.toml": None, "test_calc.py": "import calc\ndef test_a(): assert calc.a == 1\n"})
    project.publish("main")
    project.door("install")
    project.branch()
    head = project.commit(README)
    said = " ".join(project.push("feature").stdout.split())
    assert f"Tests were not run at `{head[:7]}`: only prose changed." in said

    broken = project.commit({"calc.py": "a = 2\n"})
    project.commit(GUIDE)
    assert project.push("feature").returncode == 1

    project.publish(f"{broken}:refs/heads/feature")
    said = " ".join(project.push("feature").stdout.split())
    assert f"only prose changed since the push of `{broken[:7]}`." in said
