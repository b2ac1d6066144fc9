"""Whether an option's new value is looser than its old one."""

import re
from typing import Any, NamedTuple

from reviewer.checks.ci.commands import coverage_floor, exclusions
from reviewer.checks.ci.lint_rules import are_style_rules
from reviewer.checks.ci.tool_files import Option, entries
from reviewer.globs import matcher
from reviewer.model.results import Severity
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading
from reviewer.reading.search import head_paths

_EXEMPTING = re.compile(
    r"(extend.)?(ignore|exclude)|omit|exclude_(lines|also)|norecursedirs|disable_error_code|per.file.ignores"
)
_SELECTING = re.compile(r"(extend.)?select|testpaths|files|packages|include|source|enable_error_code")
_STRICTNESS = re.compile(r"strict(_\w+)?|xfail_strict|(disallow|warn)_\w+|check_untyped_defs|branch")
_NOISY_REPORT = re.compile("Unknown|Stub|Private|Unused")
_USUALLY_EXCLUDED = re.compile(
    r"venv|node_modules|build|dist|cache|^\.\w|egg|vendor|generated|migrations|docs?\b|examples?\b|site-packages"
)
# The levels of pyright, from the loosest to the strictest.
_LEVELS = (
    ("off", "none", "false"),
    ("information",),
    ("warning", "basic"),
    ("standard",),
    ("error", "true", "strict"),
)
_WARNING, _STANDARD, _STRICT = 2, 3, 4


class Verdict(NamedTuple):
    severity: Severity
    # What follows the option's name in a sentence.
    description: str


class OptionChange(NamedTuple):
    option: Option
    # All the options in the folder's files.
    before: dict[Option, Any]
    after: dict[Option, Any]
    folder: str
    reading: Reading

    @property
    def old(self) -> Any:
        value = self.before.get(self.option)
        # A module that turns one of mypy's options off had the global value until now.
        if value is None and self.new is False and self.option.tool == "mypy":
            return self.before.get(self.option._replace(scope=""))
        return value

    @property
    def new(self) -> Any:
        return self.after.get(self.option)

    @property
    def gained(self) -> list[str]:
        old_entries = set(entries(self.old))
        return [entry for entry in entries(self.new) if entry not in old_entries]

    @property
    def lost(self) -> list[str]:
        new_entries = set(entries(self.new))
        return [entry for entry in entries(self.old) if entry not in new_entries]

    def lowers_level(self, old_default: int, new_default: int) -> bool:
        return _level(self.new, new_default) < _level(self.old, old_default)

    def verdict(self, severity: Severity) -> Verdict:
        if self.new is None:
            return Verdict(severity, f"was {_shown(self.old)}, and is gone")
        if self.old is None:
            return Verdict(severity, f"is now {_shown(self.new)}")
        return Verdict(severity, f"goes from {_shown(self.old)} to {_shown(self.new)}")


def judge(change: OptionChange) -> Verdict | None:
    """Judge an option of pytest, coverage, a linter or a type checker."""
    tool, scope, name = change.option
    if name == "fail_under" and _number(change.new) < _number(change.old):
        return change.verdict("medium" if change.new is None else "high")
    if name == "addopts":
        return _judge_arguments(_arguments(change.old), _arguments(change.new))
    if name == "ignore_errors" and tool == "mypy" and change.new is True:
        return change.verdict("medium" if scope else "high")
    if name == "filterwarnings" and "error" in change.lost:
        return Verdict("medium", "no longer makes warnings errors")
    if _STRICTNESS.fullmatch(name) and change.old is True and not change.new:
        is_inherited = change.new is None and (scope or change.after.get(Option(tool, "", "strict")))
        if is_inherited:
            return None
        return change.verdict("low" if scope else "medium")
    if tool == "pyright" and name == "typeCheckingMode" and change.lowers_level(_STANDARD, _STANDARD):
        return change.verdict("medium")
    if tool == "pyright" and name.startswith("report") and change.lowers_level(_WARNING, _STRICT):
        is_minor = change.old is None and _NOISY_REPORT.search(name)
        return change.verdict("low" if is_minor else "medium")
    if len(change.gained) > len(change.lost):
        return _judge_longer_list(change)
    if _SELECTING.fullmatch(name) and not scope and change.new is not None and not change.gained:
        return _judge_shorter_selection(change)
    return None


def _judge_longer_list(change: OptionChange) -> Verdict | None:
    _, scope, name = change.option
    if scope.endswith("per-file-ignores"):
        return Verdict("medium" if "ALL" in change.gained else "low", f"now ignores {quoted(change.gained)}")
    if not _EXEMPTING.fullmatch(name) or scope not in ("", "*"):
        return None
    gained = [entry for entry in change.gained if not _is_routine_exclusion(entry, change)]
    if not gained:
        return None
    is_minor = name.startswith(("exclude_", "per")) or are_style_rules(gained)
    return Verdict("low" if is_minor else "medium", f"gains {quoted(gained)}")


def _is_routine_exclusion(entry: str, change: OptionChange) -> bool:
    """Whether an entry is named like build output or docs, and covers none of the implementation."""
    if not _USUALLY_EXCLUDED.search(entry):
        return False
    matches = matcher((entry,))
    prefix = f"{change.folder}/" if change.folder else ""
    for path in change.reading.once(head_paths):
        if not path.endswith(".py") or not path.startswith(prefix):
            continue
        if matches(path.removeprefix(prefix)) and change.reading.roles.of(path) == "implementation":
            return False
    return True


def _judge_shorter_selection(change: OptionChange) -> Verdict | None:
    selected: list[str] = []
    for option, value in change.after.items():
        if option.name.endswith("select"):
            selected += entries(value)
    if "ALL" in selected:
        return None
    # `E` still covers `E501`, as `tests` does `tests/unit`.
    prefixes = (*selected, *entries(change.new))
    lost = [entry for entry in change.lost if not entry.startswith(prefixes)]
    if not lost:
        return None
    return Verdict("low" if are_style_rules(lost) else "medium", f"loses {quoted(lost)}")


def _judge_arguments(old: str, new: str) -> Verdict | None:
    old_floor = coverage_floor(old)
    floor = coverage_floor(new)
    if floor < old_floor:
        description = f"lowers the coverage floor from {old_floor:g}% to {floor:g}%"
        return Verdict("high" if floor else "medium", description)
    added = sorted(exclusions(new) - exclusions(old))
    if not added:
        return None
    is_routine = all(_is_foreign_folder(flag, value) for flag, value in added)
    arguments = [f"{flag} {value}" for flag, value in added]
    return Verdict("low" if is_routine else "medium", f"gains {quoted(arguments)}")


def _is_foreign_folder(flag: str, value: str) -> bool:
    """Whether pytest is told to leave out a folder such as `vendor`."""
    return flag == "--ignore" and "test" not in value and _USUALLY_EXCLUDED.search(value) is not None


def _arguments(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return str(value or "")


def _level(value: object, default: int) -> int:
    for level, names in enumerate(_LEVELS):
        if value is not None and str(value).lower() in names:
            return level
    return default


def _number(value: object) -> float:
    return float(str(value)) if re.fullmatch(r"\d+(\.\d+)?", str(value)) else 0


def _shown(value: object) -> str:
    return code(str(value).lower() if isinstance(value, bool) else str(value), 90)


def quoted(values: list[str]) -> str:
    return listing([code(value, 60) for value in values])
