"""How each coding agent calls its hooks, and how it wants to be answered."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

Moment = Literal["start", "stop"]
# The agent's own limit. Ours is `hook_timeout`, and ends before it.
MAX_SECONDS = 600


class Event(Struct, frozen=True):
    """What any of the agents sends. Each has its own names for these."""

    session_id: str | None = None
    sessionId: str | None = None
    conversation_id: str | None = None
    cwd: str | None = None
    workspace_roots: tuple[str, ...] = ()
    # Some hook sent it back. False proves nothing: Gemini CLI forgets this at its next tool call.
    stop_hook_active: bool = False
    status: str = "completed"

    @property
    def conversation(self) -> str:
        return self.conversation_id or self.session_id or self.sessionId or ""

    @property
    def folder(self) -> str | None:
        return self.cwd or next(iter(self.workspace_roots), None)


class Answer(NamedTuple):
    # With a reason, the agent goes back to work. Only without one is the user told anything.
    reason: str | None = None
    for_user: str | None = None


class Agent(NamedTuple):
    name: str
    title: str
    # From the top of the working copy.
    settings_file: str
    events: dict[Moment, str]
    # The keys that send it back. The reason goes under `reason_key`.
    refusal: dict[str, str]
    reason_key: str = "reason"
    # Whether its settings are a versioned list of commands. The others group commands by a matcher.
    is_flat: bool = False
    command_key: str = "command"
    timeout: tuple[str, int] = ("timeout", MAX_SECONDS)
    # Its own limit on how often a hook sends it back, if that would cut in before ours.
    limit_key: str | None = None
    # How it takes words for the user: as a `systemMessage`, as a line of progress, or not at all.
    messages: Literal["system", "progress"] | None = "system"
    # What each user must do before it runs a project's hooks.
    approval: str = "trust this folder when it asks"

    @property
    def shows_messages(self) -> bool:
        return self.messages is not None

    def command(self, moment: Moment) -> str:
        """Return a shell line that names no path, and that does nothing where reviewer is missing."""
        program = '"$(git config reviewer.program || echo reviewer)"'
        return f"command -v {program} >/dev/null && {program} {self.call(moment)} || echo '{{}}'"

    def call(self, moment: Moment) -> str:
        return f"hook {moment} --agent {self.name}"

    def handler(self, moment: Moment) -> dict[str, Any]:
        timeout_key, timeout = self.timeout
        handler: dict[str, Any] = {"type": "command", self.command_key: self.command(moment)}
        handler[timeout_key] = timeout
        if moment == "stop" and self.limit_key:
            handler[self.limit_key] = None
        return handler

    def reply(self, answer: Answer) -> dict[str, str]:
        if answer.reason:
            return {**self.refusal, self.reason_key: answer.reason}
        if answer.for_user and self.messages == "system":
            return {"systemMessage": answer.for_user}
        if answer.for_user and self.messages == "progress":
            return {"type": "progress", "message": answer.for_user}
        return {}


_ALL = (
    Agent(
        "claude",
        "Claude Code",
        ".claude/settings.json",
        {"start": "SessionStart", "stop": "Stop"},
        {"decision": "block"},
    ),
    Agent(
        "codex",
        "Codex",
        ".codex/hooks.json",
        {"start": "SessionStart", "stop": "Stop"},
        {"decision": "block"},
        approval="trust this folder, and then both hooks under /hooks",
    ),
    Agent(
        "gemini",
        "Gemini CLI",
        ".gemini/settings.json",
        {"start": "SessionStart", "stop": "AfterAgent"},
        {"decision": "deny"},
        timeout=("timeout", 1000 * MAX_SECONDS),
    ),
    Agent(
        "cursor",
        "Cursor",
        ".cursor/hooks.json",
        {"start": "sessionStart", "stop": "stop"},
        {},
        reason_key="followup_message",
        is_flat=True,
        limit_key="loop_limit",
        messages=None,
    ),
    Agent(
        "copilot",
        "Copilot",
        ".github/hooks/reviewer.json",
        {"start": "sessionStart", "stop": "agentStop"},
        {"decision": "block"},
        is_flat=True,
        command_key="bash",
        timeout=("timeoutSec", MAX_SECONDS),
        messages="progress",
    ),
)
AGENTS = {agent.name: agent for agent in _ALL}
