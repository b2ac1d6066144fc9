"""`reviewer doctor` on the default branch of small projects."""

import sys

import pytest

from tests.support.projects import EXTENSION, NEEDS_ENV, SECRET, build_in_place

PASSING = {"app.py": "def f(): return 1\n", "test_a.py": "import app\ndef test_f(): assert app.f() == 1\n"}


@pytest.fixture
def doctor(repo):
    def doctor(*arguments):
        result = repo.cli("doctor", "--python", sys.executable, *arguments)
        return result.exit_code, result.stdout

    return doctor


def test_the_default_branch_is_tested_whatever_is_checked_out(repo, doctor):
    repo.change(PASSING, {"app.py": "def f(): return 2\n"})
    exit_code, said = doctor()
    assert exit_code == 0
    assert said.startswith("The tests pass on main")
    assert "1 test passes" in said
    assert "No setting is needed" in said


def test_failures_are_grouped_by_their_real_error(repo, doctor):
    tests = "import os\n" + "".join(f"def test_{n}(): os.environ['DATABASE_URL']\n" for n in range(4))
    repo.commit({"test_a.py": tests})
    exit_code, said = doctor()
    assert exit_code == 2
    assert "`test_a.py::test_0` and 3 others: `KeyError: 'DATABASE_URL'`" in said


def test_a_missing_dependency_is_named(repo, doctor):
    repo.commit({"requirements.txt": "absent-package\n", "test_a.py": "import absent_package\n"})
    exit_code, said = doctor()
    assert exit_code == 2
    assert "`absent-package` is not installed" in said


def test_an_ignored_file_gets_a_setting_that_was_tried(repo, doctor):
    repo.commit({**NEEDS_ENV, "test_a.py": "import config\ndef test_key(): assert config.VALUES['KEY']\n"})
    repo.write({".env": f"KEY={SECRET}\n"})
    exit_code, said = doctor()
    assert exit_code == 2
    assert said.endswith('were seen to pass:\n\n    copy = [".env"]\n')
    assert SECRET not in said

    repo.write({"reviewer.toml": said.splitlines()[-1]})
    assert doctor()[0] == 0


@pytest.mark.parametrize(("is_built", "expected"), [(True, 0), (False, 2)])
def test_a_compiled_extension_gets_its_build(repo, doctor, is_built, expected):
    repo.commit(EXTENSION)
    if is_built:
        build_in_place(repo)
    exit_code, said = doctor()
    assert exit_code == expected
    assert said.endswith('    setup_command = "python setup.py build_ext --inplace"\n')
    assert repo.git("status", "--porcelain") == ""


def test_a_tried_build_that_fails_shows_its_error(repo, doctor):
    repo.commit(EXTENSION)
    build_in_place(repo)
    repo.commit({"setup.py": "import absent_build_tool\n" + EXTENSION["setup.py"]})
    _, said = doctor()
    assert "did not mend it" in said
    assert "No module named 'absent_build_tool'" in " ".join(said.split())


def test_a_language_with_no_runner_gets_a_suite_to_add(repo, doctor):
    repo.commit({**PASSING, "core/Cargo.toml": "[package]\n", "core/src/lib.rs": "fn a() {}\n"})
    exit_code, said = doctor()
    assert exit_code == 0
    assert 'command = "cd core && cargo test"' in said
    assert "No setting is needed" not in said


def test_a_command_that_fails_shows_its_output_as_text(repo, doctor):
    repo.commit(PASSING)
    exit_code, said = doctor("--test-command", r"printf 'no \033[2J database\n'; false")
    assert exit_code == 2
    assert r"| no \x1b[2J database" in said


def test_a_slow_suite_points_to_the_time_limit(repo, doctor):
    repo.commit(PASSING)
    exit_code, said = doctor("--test-command", "sleep 60", "--test-timeout", 0.2)
    assert exit_code == 2
    assert "raise `test_timeout`" in said
