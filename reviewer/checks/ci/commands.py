"""The tests, linters and type checkers that a shell script runs, and how strictly."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.model.results import Severity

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
_TOOL = re.compile(
    r"(?<![^\s/@(-])(?<!\w-)(?:"
    + "|".join(f"(?P<{k}>{tools})" for k, tools in _KINDS.items())
    + r")(?![^\s):])"
)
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


class Loosening(NamedTuple):
    path: str
    line: int | None
    severity: Severity
    title: str
    message: str
    in_base: bool = False


class Run(NamedTuple):
    """`excuse` is what keeps a failure from failing the build, if anything does."""

    path: str
    line: int
    job: str
    kind: str
    tool: str
    command: str
    excuse: str


def runs_in(script: str, path: str, line: int, job: str = "", excuse: str = "") -> Iterator[Run]:
    reads_status = re.search(r"\$\?|PIPESTATUS|exit [1-9$]", script) is not None
    continued = ""
    for offset, text in enumerate(script.split("\n")):
        text = continued + re.sub(r"(^|\s)#.*", "", text[:2000]).strip()
        continued = text[:-1] if text.endswith("\\") and len(text) < 10_000 else ""
        if continued:
            continue
        if text == "set +e" and not reads_status and script.rstrip().endswith(("exit 0", "true")):
            excuse = excuse or text
        forgiven = _FORGIVEN.search(text)
        for command in re.split(r"&&|;|\|\|", text):
            tool = _TOOL.search(command)
            if tool and tool.lastgroup and not _NO_RUN.search(command) and not _only_formats(command):
                is_forgiven = forgiven and text.find(command) <= forgiven.start()
                own = forgiven[0] if forgiven and is_forgiven else ""
                if path.endswith(("Makefile", "tox.ini", "ustfile")) and re.match(r"@?-(?!-)", text):
                    own = "-"
                words = " ".join(command[tool.start() :].split())
                yield Run(path, line + offset, job, tool.lastgroup, tool[0], words, excuse or own)


def _only_formats(command: str) -> bool:
    return bool(re.search(r"\b(ruff format|black|isort)\b", command)) and "--check" not in command


def exclusions(arguments: str) -> set[tuple[str, str]]:
    return {(flag, value.strip("\"'")) for flag, value in _NARROWING.findall(arguments)}


def targets(command: str) -> list[str]:
    """The paths that a command is given. The empty path stands for everything."""
    if not command.startswith(("pytest", "mypy", "pyright", "ruff", "flake8")):
        return [""]
    bare = re.sub(
        r"(?<!\S)(-[ncprWo]|--(cov|config[\w-]*|tb|dist|junit-?xml)) +[^\s-]\S*|[|>].*",
        "",
        _NARROWING.sub("", command),
    )
    paths = [
        word.removeprefix("./").rstrip("/.")
        for word in bare.split()[1:]
        if re.fullmatch(r"[A-Za-z_.][\w./:-]*", word)
    ]
    return [path for path in paths if path not in ("check", "format")] or [""]


def coverage_floor(arguments: str) -> float:
    return max(map(float, _FLOOR.findall(arguments)), default=0)
