"""A package that is declared and not installed is the environment's fault. Any other is the change's."""

import pytest

from tests.gate.small_project import RIGHT, review

ASYNC = {"test_new.py": "async def test_new(): pass"}
MARKED = "import pytest\n@pytest.mark.freeze_time\ndef test_new(): pass"


def using(fixture):
    return {"test_new.py": f"def test_new({fixture}): pass"}


def importing(statement):
    return {"app.py": f"{statement}\n{RIGHT}"}


@pytest.mark.parametrize(
    ("distribution", "files"),
    [
        ("pytest-asyncio", ASYNC),
        ("pytest-trio", ASYNC),
        ("pytest-mock", using("mocker")),
        ("pytest_httpx", using("httpx_mock")),
        ("pytest-django", using("db")),
        ("pytest-freezer", {"pytest.ini": "[pytest]\naddopts = --strict-markers", "test_new.py": MARKED}),
        ("pytest-timeout", {"pytest.ini": "[pytest]\naddopts = --timeout=5"}),
        ("pytest-asyncio", {"pytest.ini": "[pytest]\naddopts = --strict-config\nasyncio_mode = auto"}),
        ("gitpython", {**importing("import git"), "tools/__init__.py": "", "tools/git.py": ""}),
        ("django-cors-headers", importing("import corsheaders")),
    ],
)
def test_an_absent_distribution_is_named(repo, distribution, files):
    tests, _ = review(repo, {**files, "requirements.txt": f"pytest\n{distribution}"})
    assert tests.status == "unconfirmed"
    assert f"the dependency `{distribution}` is not installed" in tests.reason


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"requirements.txt": "pytest-mock"}, ASYNC),
        ({"requirements.txt": "pytest-mock"}, using("typo")),
        ({"requirements.txt": "pytest-mock"}, {**using("mocker"), "requirements.txt": ""}),
        ({"requirements.txt": "click"}, importing("import click.nowhere")),
        ({"requirements.txt": "click>=1"}, importing("from click import nothing")),
        ({"requirements.txt": "nowhere; python_version < '3'"}, importing("import nowhere")),
        ({"other/setup.py": "", "other/requirements.txt": "nowhere"}, importing("import nowhere")),
        (
            {
                "requirements.txt": "pytest-django",
                "conftest.py": "import pytest\n@pytest.fixture\ndef db(): pass",
                **using("db"),
            },
            {"conftest.py": ""},
        ),
    ],
)
def test_what_no_install_would_mend_is_the_changes_fault(repo, before, after):
    assert review(repo, after, before)[0].status == "failed"


@pytest.mark.parametrize(
    ("statement", "manifest"),
    [
        ("import click.future", {"requirements.txt": "click>=99"}),
        ("import idna; idna.future", {"requirements.txt": "idna>=99"}),
        ("from click import future", {"pyproject.toml": '[tool.poetry.dependencies]\nclick = "^99"'}),
    ],
)
def test_an_outdated_version_is_named(repo, statement, manifest):
    tests, _ = review(repo, {**importing(statement), **manifest})
    assert tests.status == "unconfirmed"
    assert "`>=99` is declared" in tests.reason


@pytest.mark.parametrize("files", [importing("import git"), ASYNC])
def test_a_utf16_requirements_file_is_named(repo, files):
    requirements = "gitpython\r\npytest-asyncio\r\n".encode("utf-16")
    tests, _ = review(repo, {**files, "requirements.txt": requirements})
    assert tests.status == "unconfirmed"
    assert "`requirements.txt`, which may declare it, is not UTF-8" in tests.reason
