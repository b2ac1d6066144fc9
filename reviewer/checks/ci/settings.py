"""Tool settings that a change loosened."""

import re
from collections.abc import Iterator
from typing import Any

from reviewer.checks.ci.commands import Loosening, coverage_floor, exclusions
from reviewer.checks.ci.tool_files import Option, entries, holds_settings, read_options
from reviewer.matching import grouped
from reviewer.model.results import Severity
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_Verdict = tuple[Severity, str] | None

_EXEMPTING = re.compile(
    r"(extend.)?(ignore|exclude)|omit|exclude_(lines|also)|norecursedirs|disable_error_code|per.file.ignores"
)
_SELECTING = re.compile(r"(extend.)?select|testpaths|files|packages|include|source|enable_error_code")
_STRICTNESS = re.compile(r"strict(_\w+)?|xfail_strict|(disallow|warn)_\w+|check_untyped_defs|branch")
_LEVELS = {"off": 0, "none": 0, "false": 0, "never": 0, "information": 1, "low": 1, "warning": 2, "basic": 2}
_LEVELS |= {
    "medium": 2,
    "standard": 3,
    "blocked": 3,
    "error": 4,
    "true": 4,
    "strict": 4,
    "high": 4,
    "close-review": 4,
}
_NOT_OUR_CODE = re.compile(
    r"venv|node_modules|build|dist|cache|^\.\w|egg|vendor|generated|migrations|docs?\b|examples?\b|site-packages"
)
_OUR_RUNS = ("old_tests", "new_tests", "coverage")


def loosened_settings(reading: Reading) -> Iterator[Loosening]:
    files = [
        f for f in reading.files if f.role not in ("test", "vendored", "docs") and holds_settings(f.path)
    ]
    # Settings may move between the files of one folder.
    for folder in grouped(files, lambda file: file.path.rpartition("/")[0]):
        before: dict[Option, Any] = {}
        after: dict[Option, Any] = {}
        homes: dict[Option, SourceFile] = {}
        for file in folder:
            old, new = read_options(file.old_path, file.old.text), read_options(file.path, file.new.text)
            if old is not None and new is not None:
                before, after = before | old, after | new
                homes = dict.fromkeys(old, file) | homes | dict.fromkeys(new, file)
        is_new_project = all(file.status == "added" for file in folder) and "/" in folder[0].path
        for option, file in homes.items():
            was, now = before.get(option), after.get(option)
            is_set_up = any(other.tool == option.tool for other in after)
            was_set_up = any(option.tool in f.old_path + f.old.text for f in folder if f.changed.old)
            if was == now or is_new_project or (not is_set_up and file.status == "deleted"):
                continue
            if option.tool == "reviewer":
                verdict = _judge_ours(option, was, now)
            else:
                inherited = before.get(option._replace(scope="")) if option.tool == "mypy" else None
                verdict = _judge(option, inherited if was is None and now is False else was, now, after)
                # A tool's first settings loosen nothing that we know of, unless they stop tests from running.
                if verdict and not was_set_up and option.tool != "pytest":
                    verdict = ("low", verdict[1]) if verdict[0] != "low" else None
            if verdict and _is_traded(option, file, before, after):
                verdict = "low", verdict[1]
            if verdict and (is_set_up or option.tool in ("coverage", "pytest")):
                name = code(option.name) + (f" for {code(option.scope)}" if option.scope else "")
                title = f"Settings of {option.tool} loosened"
                yield Loosening(file.path, _line(file, option), verdict[0], title, f"{name} {verdict[1]}.")


def _is_traded(option: Option, file: SourceFile, before: dict[Option, Any], after: dict[Option, Any]) -> bool:
    """Another type checker takes over, or more lint rules come in as some are excepted."""
    if option.tool in ("mypy", "pyright"):
        rivals = {"mypy", "pyright", "pyrefly", "tool.ty"} - {option.tool}
        return any(rival in file.new.text and rival not in file.old.text for rival in rivals)
    return option.tool == "ruff" and any(
        other.name.endswith("select") and len(entries(value)) > len(entries(before.get(other)))
        for other, value in after.items()
    )


def _line(file: SourceFile, option: Option) -> int | None:
    lines = file.new.lines
    scope = option.scope.rpartition(" ")[2]
    start = next((index for index, line in enumerate(lines) if scope in line), 0)
    found = [index + 1 for index in range(start, len(lines)) if option.name.lower() in lines[index].lower()]
    near = [number for number in found if file.added_lines.intersection(range(number, number + 12))]
    return next(iter(near or found), None)


def _level(value: object, default: int) -> int:
    return _LEVELS.get(str(value).lower(), default) if value is not None else default


def _became(was: object, now: object) -> str:
    def shown(value: object) -> str:
        return code(str(value).lower() if isinstance(value, bool) else str(value), 90)

    if now is None:
        return f"was {shown(was)}, and is gone"
    return f"is now {shown(now)}" if was is None else f"goes from {shown(was)} to {shown(now)}"


def _number(value: object) -> float:
    return float(str(value)) if re.fullmatch(r"\d+(\.\d+)?", str(value)) else 0


def _quoted(values: list[str]) -> str:
    return listing([code(value, 60) for value in values])


def _judge(option: Option, was: Any, now: Any, after: dict[Option, Any]) -> _Verdict:
    tool, scope, name = option
    gained = [entry for entry in entries(now) if entry not in entries(was)]
    lost = [entry for entry in entries(was) if entry not in entries(now)]
    if name == "fail_under" and _number(now) < _number(was):
        return "high" if now is not None else "medium", _became(was, now)
    if name == "addopts":
        return _judge_arguments(*(" ".join(v if isinstance(v, list) else [str(v or "")]) for v in (was, now)))
    if name == "ignore_errors" and tool == "mypy" and now is True:
        return "medium" if scope else "high", _became(was, now)
    if name == "filterwarnings" and "error" in lost:
        return "medium", "no longer makes warnings errors"
    if _STRICTNESS.fullmatch(name) and was is True and not now:
        is_covered = now is None and (scope or after.get(Option(tool, "", "strict")))
        return None if is_covered else ("low" if scope else "medium", _became(was, now))
    if tool == "pyright" and name == "typeCheckingMode" and _level(now, 3) < _level(was, 3):
        return "medium", _became(was, now)
    if tool == "pyright" and name.startswith("report") and _level(now, 4) < _level(was, 2):
        return "low" if was is None and re.search("Unknown|Stub|Private|Unused", name) else "medium", _became(
            was, now
        )
    if scope.endswith("per-file-ignores") and len(gained) > len(lost):
        return "medium" if "ALL" in gained else "low", f"now ignores {_quoted(gained)}"
    if _EXEMPTING.fullmatch(name) and scope in ("", "*") and len(gained) > len(lost):
        gained = [entry for entry in gained if not _NOT_OUR_CODE.search(entry)]
        is_minor = name.startswith(("exclude_", "per")) or all(
            re.match(r"E501|[DWQ]\d|COM|ISC", e) for e in gained
        )
        return ("low" if is_minor else "medium", f"gains {_quoted(gained)}") if gained else None
    if _SELECTING.fullmatch(name) and not scope and now is not None and lost and not gained:
        kept = [
            entry
            for other, value in after.items()
            if other.name.endswith("select")
            for entry in entries(value)
        ]
        lost = [entry for entry in lost if not entry.startswith((*kept, *entries(now))) and "ALL" not in kept]
        return ("medium", f"loses {_quoted(lost)}") if lost else None
    return None


def _judge_arguments(was: str, now: str) -> _Verdict:
    if (floor := coverage_floor(now)) < coverage_floor(was):
        return (
            "high" if floor else "medium",
            f"lowers the coverage floor from {coverage_floor(was):g}% to {floor:g}%",
        )
    added = [f"{flag} {value}" for flag, value in sorted(exclusions(now) - exclusions(was))]
    return ("medium", f"gains {_quoted(added)}") if added else None


def _judge_ours(option: Option, was: Any, now: Any) -> _Verdict:
    _, scope, name = option
    if scope.startswith("checks") and _level(now, 4) < _level(was, 2):
        return "high" if now == "off" else "medium", _became(was, now)
    if scope == "roles" and name != "implementation":
        gained = [entry for entry in entries(now) if entry not in entries(was)]
        return ("medium", f"gains {_quoted(gained)}") if gained else None
    if name == "fail_on" and _level(now, 3) < _level(was, 3):
        return "high", _became(was, now)
    is_switched_off = (name in _OUR_RUNS and now is False) or (name == "only_ai" and now is True)
    is_quieter = name == "comment_on" and now in ("blocked", "close-review") and was != "blocked"
    if is_switched_off or is_quieter or (name in ("test_command", "test_checks") and now is not None):
        return "medium", _became(was, now)
    return None
