"""Starts real coding agents without prompts, in an empty home and environment, against a scripted model."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from tests.support.programs import require, require_npm_file
from tests.support.scripted_model import KEY

LAUNCHERS = {
    # Its own launcher for when its install script was not run.
    "claude": "@anthropic-ai/claude-code/cli-wrapper.cjs",
    "gemini": "@google/gemini-cli/bundle/gemini.js",
}


def require_agent(name):
    return [require("node"), require_npm_file(LAUNCHERS[name], folder="agents")]


def run_agent(name, prompt, project, home, model):
    """Returns all that the agent printed."""
    assert [link for _, link in socket.if_nameindex()] == ["lo"], "an agent must have loopback alone"
    home.mkdir()
    prepare = {"claude": _claude, "gemini": _gemini}[name]
    options, variables = prepare(home, model.url)
    folders = [Path(sys.executable).parent, require("git").parent, os.defpath]
    environ = {"HOME": str(home), "TMPDIR": str(home), "PATH": os.pathsep.join(map(str, folders))}
    done = subprocess.run(
        [*require_agent(name), "-p", prompt, *options],
        cwd=project,
        env=environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def _claude(home, url):
    options = ["--permission-mode", "dontAsk", "--allowedTools", "Bash"]
    output = ["--output-format", "stream-json", "--verbose"]
    variables = {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return [*options, *output], variables


def _gemini(home, url):
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    (home / ".gemini").mkdir()
    (home / ".gemini" / "settings.json").write_text(json.dumps(settings))
    # With no model named, it first asks one which to use.
    options = ["--approval-mode", "yolo", "--model", "scripted"]
    variables = {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": KEY,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }
    return options, variables
