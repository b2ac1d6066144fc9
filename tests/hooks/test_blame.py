"""The hook stops a push only for the push's own failures."""

import pytest


def test_a_failure_that_main_has_lets_the_push_go(project):
    project.git("checkout", "-q", "main")
    project.commit({"broken": ""})
    project.publish("main")
    project.door("install")
    project.branch("second")
    project.commit({"calc.py": "a = 2\n"})
    pushed = project.push("second")
    assert pushed.returncode == 0
    assert "unconfirmed" in pushed.stdout


def test_a_flaky_command_lets_the_push_go(hooked):
    hooked.commit({"check.sh": 'test -e "$RUNS" || { touch "$RUNS"; exit 1; }\n'})
    pushed = hooked.push("feature")
    assert pushed.returncode == 0
    assert "Failed, then passed" in " ".join(pushed.stdout.split())


def test_an_ordinary_push_does_not_list_the_extra_runs(hooked):
    hooked.commit({"calc.py": "a = 2\n"})
    pushed = hooked.push("feature")
    assert "The test command succeeds" in pushed.stdout
    assert "changed lines" not in " ".join(pushed.stdout.split())


@pytest.mark.parametrize("setting", ["hook_timeout = 0.1", "fail_on = 'never'"])
def test_settings_that_let_a_broken_push_go_are_shown(hooked, setting):
    hooked.configure(setting)
    hooked.commit({"broken": ""})
    pushed = hooked.push("feature")
    assert pushed.returncode == 0
    assert "Settings of reviewer loosened" in " ".join(pushed.stdout.split())
