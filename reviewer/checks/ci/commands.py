"""The tests, linters and type checkers that a shell script runs, and how strictly."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# The patterns below are slow on a longer line.
MAX_LINE_LENGTH = 2000
_MAX_COMMAND_LENGTH = 10_000
# A script or a task, which might run any check.
OPAQUE_COMMAND = re.compile(r"\S{1,200}\.(?:sh|py)\b|\b(?:make|just|poe|hatch|run) \S+")

_KINDS = {
    "tests": r"pytest|py\.test|unittest|tox|nox|jest|vitest"
    r"|(?:npm|pnpm|yarn|go|cargo|make|just|hatch|poe)(?: run)? test[\w:-]*"
    r"|(?:run[_-])?tests?(?:[_-][\w-]+)?\.sh|(?<=python )(?:tests?/[\w/]*|run_)?test\w*\.py",
    "types": r"mypy|(?:based)?pyright|ty check|pyrefly check|tsc"
    r"|(?:npm|pnpm|yarn|make|just|poe)(?: run)? type-?check",
    "lint": r"ruff|flake8|pylint|eslint|black|isort|bandit|pre-commit run|prek run"
    r"|(?:npm|pnpm|yarn|make|just|poe)(?: run)? (?:lint[\w:-]*|check)|lint\.sh",
    "coverage": r"coverage report(?= .*--fail-under)|diff-cover",
}
_ANY_KIND = "|".join(f"(?P<{kind}>{tools})" for kind, tools in _KINDS.items())
_TOOL = re.compile(rf"(?<![^\s/@(-])(?<!\w-)(?:{_ANY_KIND})(?![^\s):])")
_NO_RUN = re.compile(
    r"^\W*(echo|printf|cat|grep|which|if|rm|cp|mkdir|cd|export|git|gh)\b|\b(install|add|uninstall|sync)\s"
    r"|--(version|help|collect-only|co|fix|notest|snapshot-update)(?!\S)"
)
_FORGIVEN = re.compile(
    r"\|\|\s*(true\b|:(?!\S)|exit 0|echo\b(?!.*(exit|GITHUB_)))|--exit-zero|;\s*(true|exit 0)\s*$"
)
_NARROWING = re.compile(
    r"""(?<!\S)(--ignore(?:-glob)?|--deselect|--(?:extend-)?exclude|--extend-ignore|--disable(?:-error-code)?|-k|-m)"""
    r"""[= ]+("[^"]*"|'[^']*'|\S+)"""
)
_FLOOR = re.compile(r"fail-under[= ](\d+(?:\.\d+)?)")
_OPTION_OR_REDIRECT = re.compile(
    r"(?<!\S)(-[ncprWo]|--(cov|config[\w-]*|tb|dist|junit-?xml)) +[^\s-]\S*|[|>].*"
)


class Run(NamedTuple):
    """One command that runs a check."""

    path: str
    line: int
    job: str
    kind: str
    tool: str
    command: str
    # What keeps a failure from failing the build, if anything does.
    excuse: str
    # Where the excuse stands, if not in the command.
    excuse_line: int | None = None


def runs_in(script: str, path: str, line: int, job: str = "", excuse: str = "") -> Iterator[Run]:
    """Find the checks in a script that starts at this line of a file."""
    reads_status = re.search(r"\$\?|PIPESTATUS|exit [1-9$]", script) is not None
    ends_in_success = script.rstrip().endswith(("exit 0", "true"))
    for offset, text in _logical_lines(script):
        if text == "set +e" and ends_in_success and not reads_status:
            excuse = excuse or text
        for command in re.split(r"&&|;|\|\|", text):
            tool = _TOOL.search(command)
            if tool is None or _NO_RUN.search(command) or _only_formats(command):
                continue
            assert tool.lastgroup
            from_the_tool = " ".join(command[tool.start() :].split())
            own_excuse = excuse or _excuse_in_line(text, command, path)
            yield Run(path, line + offset, job, tool.lastgroup, tool[0], from_the_tool, own_excuse)


def _logical_lines(script: str) -> Iterator[tuple[int, str]]:
    """Join continued lines and drop comments. Each comes with the index of its last line."""
    continued = ""
    for index, line in enumerate(script.split("\n")):
        text = continued + re.sub(r"(^|\s)#.*", "", line[:MAX_LINE_LENGTH]).strip()
        if text.endswith("\\") and len(text) < _MAX_COMMAND_LENGTH:
            continued = text[:-1]
        else:
            continued = ""
            yield index, text


def _excuse_in_line(line: str, command: str, path: str) -> str:
    # Make, tox and just ignore the status of a line that starts with a dash.
    if path.endswith(("Makefile", "tox.ini", "Justfile", "justfile")) and re.match(r"@?-(?!-)", line):
        return "-"
    forgiven = _FORGIVEN.search(line)
    if forgiven and line.find(command) <= forgiven.start():
        return forgiven[0]
    return ""


def _only_formats(command: str) -> bool:
    return bool(re.search(r"\b(ruff format|black|isort)\b", command)) and "--check" not in command


def exclusions(arguments: str) -> set[tuple[str, str]]:
    """Return each flag that narrows a run, with its value."""
    return {(flag, value.strip("\"'")) for flag, value in _NARROWING.findall(arguments)}


def targets(command: str) -> list[str]:
    """List the paths that a command is given. The empty path stands for everything."""
    if not command.startswith(("pytest", "mypy", "pyright", "ruff", "flake8")):
        return [""]
    without_options = _OPTION_OR_REDIRECT.sub("", _NARROWING.sub("", command))
    paths = []
    for word in without_options.split()[1:]:
        if word not in ("check", "format") and re.fullmatch(r"[A-Za-z_.][\w./:-]*", word):
            paths.append(word.removeprefix("./").rstrip("/."))
    return paths or [""]


def coverage_floor(arguments: str) -> float:
    return max(map(float, _FLOOR.findall(arguments)), default=0)
