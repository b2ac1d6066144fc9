"""Our entries in a coding agent's settings. All else in that file is kept."""

import json
import re
import shutil
import sysconfig
from contextlib import suppress
from pathlib import Path
from typing import Any

from hooks.agents import AGENTS, Agent, Moment
from reviewer.errors import ReviewerError
from reviewer.git.repository import Repository
from reviewer.prose import code

_Settings = dict[str, Any]


def install(repository: Repository, agent: Agent) -> list[str]:
    """Add or refresh the hooks, and say what was done."""
    path = _path_of(repository, agent)
    settings = _read(path)
    _remove_ours(settings, agent)
    if agent.is_flat:
        settings.setdefault("version", 1)
    for moment, event in agent.events.items():
        handler = agent.handler(moment)
        entry = handler if agent.is_flat else {"hooks": [handler]}
        settings.setdefault("hooks", {}).setdefault(event, []).append(entry)
    _write(path, settings)

    # An agent that starts from a desktop may not have this installation on its PATH.
    program = shutil.which("reviewer", path=sysconfig.get_path("scripts"))
    if program:
        repository.git("config", "--local", "reviewer.program", Path(program).as_posix())
    return [
        f"{agent.title} now has its work checked before it stops, from its next conversation on.",
        f"It skips the hook until you {agent.approval}.",
        f"Commit {agent.settings_file} to share that. Where reviewer is not installed, it does nothing.",
    ]


def uninstall(repository: Repository, agent: Agent) -> list[str]:
    path = _path_of(repository, agent)
    settings = _read(path)
    if not _remove_ours(settings, agent):
        return [f"The hook is not installed for {agent.title}."]
    if settings.keys() <= {"version"} and not path.is_symlink():
        path.unlink()
        with suppress(OSError):
            path.parent.rmdir()
    else:
        _write(path, settings)
    if not any(stop_hook_of(repository, other) for other in AGENTS.values()):
        repository.ask("config", "--local", "--unset-all", "reviewer.program")
    return [f"Removed the hook from {agent.settings_file}."]


def stop_hook_of(repository: Repository, agent: Agent) -> str:
    """Describe the stop hook as it is set up now, to notice an edit. It is empty if there is none."""
    path = _path_of(repository, agent)
    try:
        settings = _read(path)
        personal = _read(path.with_suffix(".local.json"))
    except ReviewerError:
        return ""
    entries = settings.get("hooks", {}).get(agent.events["stop"], [])
    ours = [handler for entry in entries for handler in _handlers(entry) if _is_ours(handler, agent, "stop")]
    if not ours:
        return ""
    switches = [each.get(key) for each in (settings, personal) for key in ("disableAllHooks", "hooksConfig")]
    return json.dumps([ours, switches, repository.ask("config", "reviewer.program")], sort_keys=True)


def _path_of(repository: Repository, agent: Agent) -> Path:
    if repository.work_tree is None:
        raise ReviewerError("An agent needs a working copy, and this repository has none. Pass --repo PATH.")
    return repository.work_tree / agent.settings_file


def _read(path: Path) -> _Settings:
    content = path.read_bytes() if path.exists() else b""
    try:
        settings = json.loads(content) if content.strip() else {}
    except ValueError as error:
        raise ReviewerError(
            f"{code(str(path))} is not plain JSON: {code(str(error))}. It is left as it is. "
            "Mend it, or take its comments out, and try again."
        ) from None
    if not _has_known_shape(settings):
        raise ReviewerError(
            f"In {code(str(path))}, `hooks` should give each event a list of objects. Mend it, and try again."
        )
    known: _Settings = settings
    return known


def _has_known_shape(settings: Any) -> bool:
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        return False
    events = {event for agent in AGENTS.values() for event in agent.events.values()}
    for event in events:
        entries = settings.get("hooks", {}).get(event, [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            return False
    return True


def _write(path: Path, settings: _Settings) -> None:
    """Write in the file's own indentation and line endings, so that its diff shows only our entries."""
    old = path.read_bytes() if path.exists() else b""
    indent = re.search(rb"\n([ \t]+)", old)
    text = json.dumps(settings, indent=indent[1].decode() if indent else 2, ensure_ascii=False) + "\n"
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    # Written in full before it takes the file's place, so that a full disk loses no setting.
    draft = target.with_name(f"{target.name}.reviewer-draft")
    try:
        draft.write_text(text, encoding="utf-8", newline="\r\n" if b"\r\n" in old else "\n")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _remove_ours(settings: _Settings, agent: Agent) -> bool:
    """Take our handlers out, with whatever that leaves empty. Return whether there were any."""
    hooks = settings.get("hooks", {})
    has_removed = False
    for moment, event in agent.events.items():
        for entry in list(hooks.get(event, [])):
            handlers = _handlers(entry)
            others = [handler for handler in handlers if not _is_ours(handler, agent, moment)]
            if others == handlers:
                continue
            has_removed = True
            if others:
                entry["hooks"] = others
                continue
            hooks[event].remove(entry)
            if not hooks[event]:
                del hooks[event]
    if has_removed and not hooks:
        del settings["hooks"]
    return has_removed


def _handlers(entry: _Settings) -> list[Any]:
    grouped = entry.get("hooks")
    return grouped if isinstance(grouped, list) else [entry]


def _is_ours(handler: Any, agent: Agent, moment: Moment) -> bool:
    command = str(handler.get(agent.command_key)) if isinstance(handler, dict) else ""
    return "reviewer" in command and agent.call(moment) in command
