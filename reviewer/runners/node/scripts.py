"""A `package.json` script as the steps that it runs, with no package manager among them.

A package manager may install, and so reach the network or write to the packages that we borrow.
"""

import posixpath
import re
import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from reviewer.runners.node.manifests import Packages, inside

_QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.""")
_VARIABLES = re.compile(r"(?:(?:cross-env|env)\s+)?(?:\w+=\S*\s+)*")
# With any of these, what stands between two `&&` is not a step of its own.
_NO_CHAIN = re.compile(r"\|\||[;(){`\n]|(?<![&>])&(?![&>])")
_NO_PLAIN_COMMAND = re.compile(r"[|;<>&()`\n]")
_SETS_STATE = ("cd", "export", "unset", "set", "source", ".")
_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_STARTS_MANAGER = re.compile(
    r"""(?:^|[\s;&|("'`])(?:p?npm|p?npx|yarn|bunx?|corepack|turbo|lerna|nx|run-[sp]|npm-run-all)(?:[\s:]|$)"""
)
_EXECUTES = re.compile(
    r"(?:npx|bunx|(?:npm|pnpm|yarn) exec)\s+(?:(?:--no-install|--no|--yes|-y|--)\s+)*(?=\w)"
)
_RUNS_SEVERAL = ("run-s", "run-p", "npm-run-all", "npm-run-all2")
# pnpm takes a regular expression for a script's name. Mostly that is a prefix, as in `/^test:/`.
_SCRIPTS_PREFIX = re.compile(r"/\^([\w:-]+)(?:\.[*+])?/")
_TASK_RUNNERS = ("turbo", "lerna", "nx")
_ALL_MEMBERS = {"--workspaces", "-ws", "--ws", "-r", "--recursive", "workspaces"}
_SOME_MEMBERS = {"--workspace", "-w", "workspace", "--filter", "-F", "--prefix", "--cwd", "-C", "--dir"}
_IDLE_WORDS = {"run", "run-script", "foreach", "--silent", "-s", "--if-present", "--parallel", "--stream"}
_MANAGER_COMMANDS = {"install", "i", "ci", "add", "dlx", "up", "update", "pack", "publish", "audit", "link"}
_WRAPPERS = {"node", "tsx", "c8", "nyc", "dotenv", "env-cmd", "cross-env", "xvfb-run", "dotenvx"}
_RUNNER = re.compile(r"(?:.*/)?(vitest|jest)(?:\.[cm]?js)?")
_RUNS_NO_TESTS = {"--clearCache", "--version", "--listTests", "bench", "list"}
_MAX_DEPTH = 10

NODE_TEST = "node --test"


class Step(NamedTuple):
    # The package whose script it is.
    folder: str
    command: str
    # "vitest", "jest" or NODE_TEST. With None, only its exit code is known.
    runner: str | None = None
    # Shell code that earlier steps and calling scripts put before it, such as `cd test && `.
    preamble: str = ""
    needs_manager: bool = False
    # What reviewer adds to the runner's command.
    flags: tuple[str, ...] = ()


class _Call(NamedTuple):
    folder: str
    script: str
    arguments: str = ""


class Script:
    """Reads one script. `steps` is what it runs."""

    def __init__(self, packages: Packages, folder: str, name: str) -> None:
        self._packages = packages
        self.steps: list[Step] = []
        # Whether it hands over to the `test` scripts of its workspace, which are suites of their own.
        self.delegates = False
        self._add_script(_Call(folder, name), "", 0)

    def _add_script(self, call: _Call, preamble: str, depth: int) -> None:
        manifest = self._packages.manifests[call.folder]
        if not manifest.script(call.script):
            return
        main = f"{manifest.script(call.script)} {call.arguments}"
        for line in (manifest.script(f"pre{call.script}"), main, manifest.script(f"post{call.script}")):
            self._add_line(call.folder, line, preamble, depth)

    def _add_line(self, folder: str, line: str, preamble: str, depth: int) -> None:
        # A script that is called starts in its package's folder, whatever `cd` came before.
        exports = preamble
        here = folder
        for command in _split_chain(line):
            words = _words(command)
            if words and words[0] in _SETS_STATE:
                preamble += f"{command} && "
                if words[0] == "cd":
                    here = inside(here, words[-1])
                else:
                    exports += f"{command} && "
                continue
            variables, rest = _split_variables(command)
            calls = self._calls(here, _words(rest)) if depth < _MAX_DEPTH else None
            if calls is None:
                self.steps.append(_step(folder, variables, rest, preamble))
                continue
            exported = f"export {variables}&& " if variables else ""
            for call in calls:
                self._add_script(call, exports + exported, depth + 1)

    def _calls(self, here: str, words: list[str]) -> list[_Call] | None:
        """Return the scripts that a command runs, or None if that is not what it does."""
        holders = self._packages.holding(inside(here, "package.json"))
        folder = here if here in self._packages.manifests else next(iter(holders), None)
        if not words or folder is None:
            return None
        if words[0] in _RUNS_SEVERAL:
            return self._calls_by_pattern(folder, words[1:])
        if words[:2] == ["node", "--run"]:
            return self._manager_calls(folder, words[2:])
        if words[0] in _MANAGERS and words[:2] != ["bun", "test"]:
            return self._manager_calls(folder, words[1:])
        is_for_members = words[0] in _TASK_RUNNERS and self._packages.members(folder)
        if is_for_members and {"test", "--target=test"} & set(words):
            self.delegates = True
            return []
        return None

    def _calls_by_pattern(self, folder: str, words: Sequence[str]) -> list[_Call] | None:
        calls = []
        for word in words:
            if word.startswith("-") or word.isdigit():
                continue
            pattern, _, arguments = word.partition(" ")
            names = [name for name in self._packages.manifests[folder].scripts if _matches(name, pattern)]
            if not names:
                return None
            calls += [_Call(folder, name, arguments.removeprefix("-- ")) for name in names]
        return calls

    def _manager_calls(self, folder: str, words: Sequence[str]) -> list[_Call] | None:
        chosen: list[str] = []
        is_for_all = False
        positional: list[str] = []
        remaining = iter(words)
        for word in remaining:
            option, _, value = word.partition("=")
            if word == "--":
                positional += remaining
            elif word in _ALL_MEMBERS:
                is_for_all = True
            elif option in _SOME_MEMBERS:
                chosen.append(value or next(remaining, ""))
            elif word not in _IDLE_WORDS and (positional or not word.startswith("-")):
                positional.append(word)
        if not positional:
            return None
        prefix = _SCRIPTS_PREFIX.fullmatch(positional[0])
        if prefix and not (is_for_all or chosen):
            return self._calls_by_pattern(folder, [f"{prefix[1]}**"])
        script = "test" if positional[0] == "t" else positional[0]
        targets = self._packages.members(folder) if is_for_all else [folder]
        if chosen:
            targets = self._chosen_packages(folder, chosen)
        if script == "test" and targets and all(self._packages.roots.get(one) == folder for one in targets):
            self.delegates = True
            return []
        having = [target for target in targets if self._packages.manifests[target].script(script)]
        if not having and "--if-present" not in words:
            return None
        return [_Call(target, script, shlex.join(positional[1:])) for target in having]

    def _chosen_packages(self, folder: str, patterns: Sequence[str]) -> list[str]:
        candidates = [*self._packages.members(folder), *self._packages.manifests]
        chosen = []
        for candidate in dict.fromkeys(candidates):
            name = self._packages.manifests[candidate].name or ""
            if any(fnmatchcase(name, one) or fnmatchcase(candidate, inside(folder, one)) for one in patterns):
                chosen.append(candidate)
        # A glob may match the root's own name, but a package manager leaves the root out.
        return [package for package in chosen if package != folder] or chosen


def program_of(step: Step) -> str:
    _, command = _split_variables(step.command)
    return posixpath.basename(command.partition(" ")[0])


def _step(folder: str, variables: str, command: str, preamble: str) -> Step:
    words = _words(command)
    executes = _EXECUTES.match(command)
    if executes:
        command = command[executes.end() :]
    elif len(words) > 1 and words[0] in ("yarn", "pnpm") and words[1] not in _MANAGER_COMMANDS:
        # These two run an installed program where there is no script of that name.
        command = re.sub(r"^\w+\s+(?:run\s+)?+(?!workspace)(?=\w)", "", command)
    needs_manager = words[:1] != ["echo"] and _STARTS_MANAGER.search(command) is not None
    runner = _runner_of(_words(command))
    if runner == "vitest":
        command = re.sub(r"\bvitest\s+(watch|dev)\b", "vitest", command)
    return Step(folder, variables + command, runner, preamble, needs_manager and not runner)


def _runner_of(words: Sequence[str]) -> str | None:
    if not words or not _RUNS_NO_TESTS.isdisjoint(words):
        return None
    candidates = words if words[0] in _WRAPPERS else words[:1]
    for word in candidates:
        named = _RUNNER.fullmatch(word)
        if named:
            return named[1]
    if "--test" in candidates and {"node", "tsx"} & set(candidates):
        return NODE_TEST
    return None


def _masked(line: str) -> str:
    """Blank out what is quoted, keeping every position."""
    return _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), line)


def _split_chain(line: str) -> list[str]:
    masked = _masked(line)
    if _NO_CHAIN.search(masked):
        return [line.strip()]
    commands = []
    start = 0
    for part in masked.split("&&"):
        commands.append(line[start : start + len(part)].strip())
        start += len(part) + len("&&")
    return [command for command in commands if command]


def _split_variables(command: str) -> tuple[str, str]:
    """Split a command into the variables that it sets, and the rest."""
    start = _VARIABLES.match(_masked(command))
    end = start.end() if start else 0
    variables = re.sub(r"^(cross-env|env)\s+", "", command[:end])
    if command[end:].startswith("-"):
        return "", command
    return variables, command[end:]


def _words(command: str) -> list[str]:
    """Return the words of a plain command. One with a pipe or the like has none: we cannot add flags."""
    if _NO_PLAIN_COMMAND.search(_masked(command)):
        return []
    try:
        return shlex.split(command)
    except ValueError:
        return []


def _matches(script: str, pattern: str) -> bool:
    """Match as npm-run-all does, where `*` stops at a colon and `**` does not."""
    return fnmatchcase(script, pattern) and ("**" in pattern or script.count(":") == pattern.count(":"))
