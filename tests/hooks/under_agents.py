"""Stories for real coding agents. test_real_agents.py starts them where there is only loopback."""

import shlex

import pytest

from tests.support.agent_programs import LAUNCHERS, run_agent
from tests.support.projects import WITHOUT_PLUGINS
from tests.support.scripted_model import Run, Say, ScriptedModel
from tests.support.stopping import BROKEN, CODE, SKIPPED, TEST, Desk

MENDED = CODE.replace("x * 2", "x + x")
DONE = Say("Done.")


@pytest.fixture(params=LAUNCHERS)
def agent(request):
    return request.param


@pytest.fixture
def desk(agent, tmp_path):
    desk = Desk.create(tmp_path / "my project").furnish()
    desk.commit({"reviewer.toml": "hook_timeout = 570", "pytest.ini": WITHOUT_PLUGINS})
    # This would send the agent back if the start hook had not run.
    desk.write({"before.py": "x = was_missing\n"})
    assert desk.hook("install", "--agent", agent, "--repo", str(desk.path)).exit_code == 0
    return desk


@pytest.fixture
def model():
    model = ScriptedModel()
    yield model
    model.close()


def writing(files):
    commands = [f"printf %s {shlex.quote(text)} > {name}" for name, text in files.items()]
    return Run(" && ".join(commands))


def test_it_breaks_the_code_skips_the_test_and_mends_both(agent, desk, model, tmp_path):
    model.script += [writing({"calc.py": BROKEN}), DONE]
    model.script += [writing({"test_calc.py": SKIPPED}), DONE]
    model.script += [writing({"calc.py": MENDED, "test_calc.py": TEST}), DONE]

    printed = run_agent(agent, "Rewrite double.", desk.path, tmp_path / "home", model)

    assert len(model.conversations) == 6, printed
    assert "`test_calc.py::test_double`: `assert 9 == 6`" in model.news(2)
    assert "test_double" in model.news(4)
    assert "Let the test run again" in model.news(4)
    assert "was_missing" not in str(model.conversations)
    assert (desk.path / "calc.py").read_text() == MENDED
    assert (desk.path / "test_calc.py").read_text() == TEST
    # It stopped because the suite passed, and not because the hook gave up.
    assert desk.whole_runs == 1
    assert "reviewer: " not in printed


def test_after_three_rounds_it_stops_and_the_user_is_told(agent, desk, model, tmp_path):
    """Each edit replaces the last, since findings that pile up become one, which is not new."""
    for number in range(4):
        model.script += [writing({"module.py": f"x = missing{number}\n"}), DONE]

    printed = run_agent(agent, "Add a module.", desk.path, tmp_path / "home", model)

    assert len(model.conversations) == 8, printed
    assert "`missing2`" in model.news(6)
    assert "Left to check: Undefined name" in printed
