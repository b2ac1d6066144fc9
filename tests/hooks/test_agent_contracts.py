"""The agents that CI does not run, against what each publishes. docs/agents.md names the sources."""

import json
import os
import subprocess
from typing import NamedTuple
from unittest.mock import ANY

import pytest

from tests.support.stopping import Desk


class Contract(NamedTuple):
    file: str
    # The whole file, with ANY for each command.
    settings: dict
    # Each event's name, and what the agent sends for it. FOLDER stands for the project.
    start: tuple[str, dict]
    stop: tuple[str, dict]
    # Whole answers, with ANY for our text.
    sending_back: dict
    telling_the_user: dict


CODEX_HOOKS = [{"hooks": [{"type": "command", "command": ANY, "timeout": 600}]}]
CODEX_FIELDS = {
    "session_id": "one",
    "cwd": "FOLDER",
    "model": "any",
    "permission_mode": "default",
    "transcript_path": None,
}
CODEX_TURN = {"turn_id": "1", "stop_hook_active": False, "last_assistant_message": None}
CURSOR_HOOK = {"type": "command", "command": ANY, "timeout": 600}
CURSOR_FIELDS = {
    "conversation_id": "one",
    "generation_id": "1",
    "workspace_roots": ["FOLDER"],
    "user_email": None,
    "transcript_path": None,
}
COPILOT_HOOKS = [{"type": "command", "bash": ANY, "timeoutSec": 600}]
COPILOT_FIELDS = {"sessionId": "one", "cwd": "FOLDER", "timestamp": 1_700_000_000_000}
CONTRACTS = {
    "codex": Contract(
        file=".codex/hooks.json",
        settings={"hooks": {"SessionStart": CODEX_HOOKS, "Stop": CODEX_HOOKS}},
        start=("SessionStart", {**CODEX_FIELDS, "hook_event_name": "SessionStart", "source": "startup"}),
        stop=("Stop", {**CODEX_FIELDS, "hook_event_name": "Stop", **CODEX_TURN}),
        sending_back={"decision": "block", "reason": ANY},
        telling_the_user={"systemMessage": ANY},
    ),
    "cursor": Contract(
        file=".cursor/hooks.json",
        # By default, a hook may send it back five times in a whole conversation.
        settings={
            "version": 1,
            "hooks": {"sessionStart": [CURSOR_HOOK], "stop": [{**CURSOR_HOOK, "loop_limit": None}]},
        },
        start=("sessionStart", {**CURSOR_FIELDS, "session_id": "one", "is_background_agent": False}),
        stop=("stop", {**CURSOR_FIELDS, "status": "completed", "loop_count": 7}),
        sending_back={"followup_message": ANY},
        telling_the_user={},
    ),
    "copilot": Contract(
        file=".github/hooks/reviewer.json",
        settings={"version": 1, "hooks": {"sessionStart": COPILOT_HOOKS, "agentStop": COPILOT_HOOKS}},
        start=("sessionStart", {**COPILOT_FIELDS, "source": "new", "initialPrompt": "Work."}),
        stop=("agentStop", {**COPILOT_FIELDS, "stopReason": "end_turn", "stop_hook_active": False}),
        sending_back={"decision": "block", "reason": ANY},
        telling_the_user={"type": "progress", "message": ANY},
    ),
}


@pytest.fixture
def desk(tmp_path):
    desk = Desk.create(tmp_path / "project")
    desk.commit({})
    return desk


def install(desk, agent):
    result = desk.hook("install", "--agent", agent, "--repo", str(desk.path))
    assert result.exit_code == 0, result.output
    return result.stdout


def fire(desk, contract, event):
    """Run the installed command as the agent would. Returns its answer and its standard error."""
    name, fields = event
    settings = json.loads((desk.path / contract.file).read_text())
    [entry] = settings["hooks"][name]
    [handler] = entry.get("hooks", [entry])
    command = handler.get("bash") or handler["command"]
    given = json.dumps(fields).replace('"FOLDER"', json.dumps(os.fspath(desk.path)))
    done = subprocess.run(["sh", "-c", command], input=given, cwd=desk.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    # Copilot knows a line of progress only if it is one line.
    [line] = done.stdout.splitlines()
    return json.loads(line), done.stderr


@pytest.mark.parametrize("agent", CONTRACTS)
def test_the_settings_are_where_and_as_it_reads_them(desk, agent):
    contract = CONTRACTS[agent]
    install(desk, agent)
    assert json.loads((desk.path / contract.file).read_text()) == contract.settings


@pytest.mark.parametrize("agent", CONTRACTS)
def test_its_events_are_understood_and_answered_in_its_own_keys(desk, agent):
    contract = CONTRACTS[agent]
    install(desk, agent)
    desk.write({"old.py": "x = was_missing\n"})
    assert fire(desk, contract, contract.start) == ({}, "")

    desk.write({"new.py": "y = now_missing\n"})
    answer, _ = fire(desk, contract, contract.stop)
    assert answer == contract.sending_back
    assert "now_missing" in str(answer)
    assert "was_missing" not in str(answer)

    answer, errors = fire(desk, contract, contract.stop)
    assert answer == contract.telling_the_user
    assert "Left to check: Undefined name" in str(answer or errors)


def test_cursors_count_for_the_whole_conversation_does_not_use_up_a_later_prompts_rounds(desk):
    sent_back = []
    for number in range(5):
        desk.write({"module.py": f"x = missing{number}\n"})
        answer = desk.event("stop", "cursor", loop_count=sum(sent_back))
        sent_back.append("followup_message" in answer)
    assert sent_back == [True, True, True, False, True]


@pytest.mark.parametrize(("agent", "step"), [("codex", "under /hooks"), ("gemini", "trust this folder")])
def test_install_names_the_step_without_which_the_hook_is_skipped(desk, agent, step):
    assert step in install(desk, agent)
