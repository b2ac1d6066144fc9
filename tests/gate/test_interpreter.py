import shutil
from base64 import urlsafe_b64encode
from hashlib import sha256

import pytest

from reviewer.runners.python.interpreter import find_interpreter


def test_each_place_gives_way_to_those_before_it(tmp_path, make_environment):
    order = ["--python", "VIRTUAL_ENV", ".venv", "venv", "conda", "PATH"]
    for name in order:
        make_environment(tmp_path / name, with_pytest=False)
    environ = {
        "VIRTUAL_ENV": str(tmp_path / "VIRTUAL_ENV"),
        "CONDA_PREFIX": str(tmp_path / "conda"),
        "PATH": str(tmp_path / "PATH/bin"),
    }
    for name in order:
        found = find_interpreter(str(tmp_path / name) if name == "--python" else None, [tmp_path], environ)
        assert (found.found_by, found.path) == (name, tmp_path / name / "bin/python")
        shutil.rmtree(tmp_path / name)
    assert find_interpreter(None, [tmp_path], environ) is None


def test_a_linked_worktree_finds_the_main_ones_environment(repo, make_environment, tmp_path):
    repo.change({}, {"test_a.py": "def test_a(): pass"})
    make_environment(repo.path / ".venv")
    repo.git("worktree", "add", "--detach", tmp_path / "linked")
    tests = type(repo)(tmp_path / "linked").review(python=None).tests
    assert (tests.passed, tests.python) == (1, str(repo.path / ".venv/bin/python"))


def test_without_pytest_the_tests_are_unconfirmed(repo, make_environment, outcome_of):
    make_environment(repo.path / ".venv", with_pytest=False)
    tests = outcome_of({"test_a.py": "def test_a(): pass"}, python=None)
    assert (tests.status, tests.python) == ("unconfirmed", str(repo.path / ".venv/bin/python"))
    assert "pytest is not installed" in tests.reason


def test_a_wrong_python_is_refused_with_the_remedy(repo):
    result = repo.change({}, {"a.py": "a = 1\n"}).cli("review", "--python", "no/such/python")
    assert result.exit_code == 2
    assert "Give --python the path of one" in result.stderr


def test_a_command_gets_the_projects_python(repo, make_environment, outcome_of):
    make_environment(repo.path / ".venv")
    command = f'test "$(command -v python)" = "{repo.path}/.venv/bin/python"'
    assert outcome_of({}, python=None, test_command=command).status == "passed"


def test_a_python_from_path_leaves_its_order_alone(make_environment, outcome_of, monkeypatch, tmp_path):
    make_environment(tmp_path / "system")
    monkeypatch.setenv("PATH", f"{tmp_path}/mine:{tmp_path}/system/bin", prepend=":")
    command = f'test "${{PATH%%:*}}" = "{tmp_path}/mine"'
    assert outcome_of({}, python=None, test_command=command).status == "passed"


def digest(path):
    return urlsafe_b64encode(sha256(bytes(path)).digest()).decode()[:8]


@pytest.mark.parametrize(
    ("tool", "place"),
    [
        ("Poetry", "home/.cache/pypoetry/virtualenvs/shop-{digest}-py3.12"),
        ("Hatch", "home/.local/share/hatch/env/virtual/shop/{digest}/hatch-test.py3.12"),
        ("Pipenv", "home/.local/share/virtualenvs/shop-abcdefgh"),
        ("PDM", "home/pdm/shop"),
        ("tox", "shop/.tox/py312"),
    ],
)
def test_a_tools_environment_comes_before_path(tmp_path, make_environment, tool, place):
    project = tmp_path / "shop"
    project.mkdir()
    environment = tmp_path / place.format(digest=digest(project))
    make_environment(environment)
    make_environment(tmp_path / "system")
    make_environment(tmp_path / "home/.cache/pypoetry/virtualenvs/shop-anothers-py3.12")
    (environment / ".project").write_text(str(project))
    if tool == "PDM":
        (project / ".pdm-python").write_text(f"{environment}/bin/python")
    environ = {"HOME": str(tmp_path / "home"), "PATH": str(tmp_path / "system/bin")}
    found = find_interpreter(None, [project], environ)
    assert (found.found_by, found.path) == (tool, environment / "bin/python")


def test_an_environment_with_the_projects_packages_comes_first(tmp_path, make_environment):
    make_environment(tmp_path / "unrelated")
    installed = make_environment(tmp_path / ".venv") / "the_core-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: the-core\nVersion: 1")
    environ = {"VIRTUAL_ENV": str(tmp_path / "unrelated")}
    assert find_interpreter(None, [tmp_path], environ, ["The_Core"]).found_by == ".venv"


def test_a_member_finds_its_workspaces_environment(repo, make_environment):
    member = {"python/a/pyproject.toml": "", "python/a/test_a.py": "def test_a(): pass"}
    repo.change({"python/pyproject.toml": "[tool.uv.workspace]"}, member)
    make_environment(repo.path / "python/.venv")
    assert repo.review(python=None, history=False).tests.python == str(repo.path / "python/.venv/bin/python")
