"""A test command runs as it would in a workflow, or in the user's own shell."""

import pytest

from tests.gate.small_project import RIGHT, TEST, WRONG

PYTEST = "python -m pytest --junitxml=out.xml"


@pytest.mark.parametrize("command", ["test -f needed\ntrue", "cat needed | sort"])
def test_the_first_error_fails_the_command(repo, command):
    assert repo.change({"needed": ""}, {"needed": None}).review(test_command=command).verdict == "blocked"


@pytest.mark.parametrize(
    ("name", "command"), [("venv", "source venv/bin/activate && pytest"), (".venv", ".venv/bin/pytest")]
)
def test_an_ignored_environment_tests_the_checkout(repo, make_environment, name, command):
    repo.change({"src/app.py": RIGHT, "tests/test_a.py": TEST}, {"src/app.py": WRONG})
    packages = make_environment(repo.path / name)
    (packages / "editable.pth").write_text(str(repo.path / "src"))
    script = repo.path / name / "bin/pytest"
    script.write_text(f"#!{script.parent}/python\nimport pytest\nraise SystemExit(pytest.main())\n")
    script.chmod(0o755)
    repo.write({"src/app.py": RIGHT})
    tests = repo.review(test_command=f"{command} --junitxml=out.xml", junit="out.xml").tests
    assert (tests.passed, tests.failed) == (1, ("tests.test_a::test_f",))


def test_what_the_command_installs_does_not_reach_the_users_environment(repo, make_environment):
    install = "import sysconfig; open(sysconfig.get_path('purelib') + '/added.py', 'w')"
    repo.change({}, {"install.py": install})
    packages = make_environment(repo.path / "venv")
    command = "source venv/bin/activate\npython install.py\npython -c 'import added, pytest'"
    assert repo.review(test_command=command).tests.status == "passed"
    assert not (packages / "added.py").exists()


def test_a_program_of_node_modules_runs_in_the_checkout(repo):
    repo.change({"package.json": "{}", ".gitignore": "node_modules"}, {"new.txt": "committed"})
    repo.write({"node_modules/.bin/check": "#!/bin/sh\ngrep committed new.txt", "new.txt": "edited"})
    (repo.path / "node_modules/.bin/check").chmod(0o755)
    assert repo.review(test_command="./node_modules/.bin/check").tests.status == "passed"


def test_a_change_that_takes_away_what_the_command_runs_is_blocked(repo):
    repo.change({"check.sh": "true"}, {"check.sh": "no-such-program"})
    tests = repo.review(test_command="bash check.sh").tests
    assert tests.status == "failed"
    assert "no-such-program" in tests.failures[0].message


def test_a_failure_that_the_base_has_too_does_not_block(repo):
    repo.change({"app.py": WRONG, "test_a.py": TEST}, {"more.py": "more = 1"})
    tests = repo.review(test_command=PYTEST, junit="out.xml").tests
    assert (tests.status, tests.already_failing) == ("unconfirmed", ("test_a::test_f",))
