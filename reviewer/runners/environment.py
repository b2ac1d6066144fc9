"""The environment variables that a project's tests may see."""

import os
import re
from collections.abc import Mapping

from reviewer.git.command import without_repository

_TOKENS = ("GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
# Through these files a test could set the job's later steps, or forge our outputs.
_WORKFLOW_FILES = ("GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STATE", "GITHUB_STEP_SUMMARY")
# These would narrow the run, or tie it to a pytest or coverage run around us.
_OUTER_RUN = ("PYTEST_ADDOPTS", "PYTEST_CURRENT_TEST", "PYTEST_XDIST_WORKER", "PYTEST_XDIST_TESTRUNUID")
_PREFIXES = ("REVIEWER_", "ACTIONS_", "COV_CORE_", "COVERAGE_PROCESS_", *_OUTER_RUN)
_SHORTEST_SECRET = 8
# These tell who started us, and where: a shell, a terminal, git, a hook manager or a coding agent.
_OF_THE_CALLER = re.compile(
    r"_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|GPG_TTY|WINDOWID|WT_SESSION|CLAUDECODE|\w+_PROJECT_DIR|\w*SESSION_ID"
    r"|(TMUX|ITERM|KITTY|VSCODE|SSH|PRE_COMMIT|CLAUDE_CODE)(_\w+)?|GIT_(EXEC_PATH|EDITOR|PAGER)"
)


def for_tests(environ: Mapping[str, str]) -> dict[str, str]:
    secrets = [environ[name] for name in _TOKENS if len(environ.get(name, "")) >= _SHORTEST_SECRET]
    return {
        name: value
        for name, value in without_repository(environ).items()
        if name not in (*_TOKENS, *_WORKFLOW_FILES)
        and not name.startswith((*_PREFIXES, "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_"))
        and not any(secret in value for secret in secrets)
    }


def describe_variables(environ: Mapping[str, str]) -> str:
    """Describe the variables that may decide a test run. The answer holds secrets: store only its hash."""
    variables = {}
    for name, value in for_tests(environ).items():
        if not _OF_THE_CALLER.fullmatch(name):
            variables[name] = value
    # git puts its own programs first for a hook.
    folders = [folder for folder in os.get_exec_path(environ) if folder != environ.get("GIT_EXEC_PATH")]
    variables["PATH"] = os.pathsep.join(folders)
    return repr(sorted(variables.items()))
