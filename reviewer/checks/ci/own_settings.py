"""reviewer's own settings, loosened by the change that they judge.

The command and the hook read the working copy's settings, so nothing here may depend on `reading.settings`.
"""

from collections.abc import Iterator
from typing import Any, get_args

from msgspec.structs import replace

from reviewer.checks.ci.loosening import Loosening, hits_of
from reviewer.checks.ci.options import OptionChange, Verdict, quoted
from reviewer.checks.ci.settings import line_of, name_of
from reviewer.checks.ci.tool_files import Option, entries, read_options
from reviewer.findings.filtering import grade_for
from reviewer.git.snapshot import Snapshot
from reviewer.globs import matcher
from reviewer.measurement.roles import ChangeRoles
from reviewer.model.check_names import SETTINGS_LOOSENED
from reviewer.model.hit import Hit
from reviewer.model.results import Role
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.search import head_paths
from reviewer.settings import Settings

_FILES = ("pyproject.toml", "reviewer.toml")
# Each from the loosest to the strictest.
_GRADES = ("off", "low", "medium", "high")
_SCALES = {
    "fail_on": ("never", "blocked", "close-review"),
    "comment_on": ("blocked", "close-review", "items", "standard-review", "light-review"),
}
# These decide what counts as the tests. Nothing tells whether a new value is the stricter one.
_WHAT_RUNS = ("test_command", "test_checks", "setup_command", "suites")
_TINY_SECONDS = 30
_TINY_SHARE = 0.1

_Options = dict[Option, Any]


def check(reading: Reading) -> Iterator[Hit]:
    if not any(file.path in _FILES or file.old_path in _FILES for file in reading.files):
        return
    for hit in hits_of([*_links(reading), *_loosenings(reading)]):
        yield replace(hit, judges_settings=True)


def _links(reading: Reading) -> Iterator[Loosening]:
    """Report a settings file that became a link: a working copy follows it, and a commit does not."""
    for file in reading.files:
        if file.path in _FILES and file.status != "deleted" and file.new.blob is None:
            name = code(file.path)
            message = f"{name} is now a link, so the settings behind it were not compared."
            yield Loosening(file.path, None, "medium", SETTINGS_LOOSENED, message, name)


def _loosenings(reading: Reading) -> Iterator[Loosening]:
    old_files = _options_by_file(reading.change.base)
    new_files = _options_by_file(reading.change.head)
    if any(options is None for options in new_files.values()):
        # No review runs with these, and the check of all tools' settings lists the file.
        return
    before = _merged(old_files)
    after = _merged(new_files)
    changed = {file.path: file for file in reading.files}
    for option, verdict in _verdicts(before, after, reading):
        path = _home(new_files) or _home(old_files)
        assert path
        file = changed.get(path)
        name = name_of(option)
        yield Loosening(
            path=path,
            line=line_of(option, file) if file else None,
            severity=verdict.severity,
            title=SETTINGS_LOOSENED,
            message=f"{name} {verdict.description}.",
            subject=name,
            in_base=path not in reading.change.head,
        )


def _options_by_file(commit: Snapshot) -> dict[str, _Options | None]:
    """Read our options from each file, however large it is. None is for one that does not parse."""
    found: dict[str, _Options | None] = {}
    for path in _FILES:
        text = (commit.read(path) or b"").decode("utf-8-sig", "replace")
        if path == "pyproject.toml" and "reviewer" not in text:
            continue
        options = read_options(path, text)
        if options is not None:
            options = {option: value for option, value in options.items() if option.tool == "reviewer"}
        found[path] = options
    return found


def _merged(files: dict[str, _Options | None]) -> _Options:
    merged: _Options = {}
    for options in files.values():
        merged |= options or {}
    return merged


def _home(files: dict[str, _Options | None]) -> str | None:
    return next((path for path, options in files.items() if options), None)


def _verdicts(before: _Options, after: _Options, reading: Reading) -> Iterator[tuple[Option, Verdict]]:
    if list(before.items()) == list(after.items()):
        return
    lowered = _lowered_checks(before, after, reading)
    explained = set()
    for option in before | after:
        change = OptionChange(option, before, after, "", reading)
        if change.old == change.new:
            continue
        check_name = _check_of(option)
        if check_name:
            verdict = _judge_grade(change) if check_name in lowered else None
        else:
            verdict = _judge_setting(change)
        if verdict:
            explained.add(check_name or option.scope)
            yield option, verdict

    # Globs also loosen by their order, by a `!`, and by being taken away.
    for check_name, paths in lowered.items():
        if check_name not in explained:
            description = f"is graded lower in {quoted(paths)}"
            yield Option("reviewer", "checks", check_name), Verdict("medium", description)
    demoted = [] if "roles" in explained else _demoted_files(before, after, reading)
    if demoted:
        description = f"takes {quoted(demoted)} out of the implementation or the tests"
        yield Option("reviewer", "", "roles"), Verdict("medium", description)


def _judge_setting(change: OptionChange) -> Verdict | None:
    _, scope, name = change.option
    if scope == "roles" and name != "implementation" and change.gained:
        return Verdict("medium", f"gains {quoted(change.gained)}")
    if scope or not _is_looser(change):
        return None
    return change.verdict("high" if name == "fail_on" else "medium")


def _is_looser(change: OptionChange) -> bool:
    name = change.option.name
    default = "blocked" if name == "fail_on" else getattr(Settings(), name, None)
    old = default if change.old is None else change.old
    new = default if change.new is None else change.new
    if name in _SCALES:
        return _is_lower(new, old, _SCALES[name])
    if name == "only_ai":
        # Unset, it is on in some doors and off in others.
        return _is_lower(new, old, (True, None, False))
    if name == "agents":
        return bool(change.lost) and change.after.get(Option("reviewer", "", "only_ai")) is not False
    if name == "copy":
        return bool(change.gained)
    if name == "baseline":
        return old is not None
    if name.endswith("_timeout") and isinstance(old, int | float) and isinstance(new, int | float):
        return new < old and (new < _TINY_SECONDS or new <= _TINY_SHARE * old)
    # Every other switch turns a stage on.
    return name in _WHAT_RUNS or (old is True and new is False)


def _is_lower(new: object, old: object, scale: tuple[object, ...]) -> bool:
    return new in scale and old in scale and scale.index(new) < scale.index(old)


def _judge_grade(change: OptionChange) -> Verdict | None:
    if not _is_lower_grade(change.new, change.old):
        return None
    return change.verdict("high" if change.new == "off" else "medium")


def _is_lower_grade(new: object, old: object) -> bool:
    """With no grade set, a check's findings range from `low` to `high`."""
    return new != old and _is_lower(new or "low", old or "high", _GRADES)


def _check_of(option: Option) -> str | None:
    if option.scope == "checks":
        return option.name
    table, _, check_name = option.scope.partition(" ")
    return check_name if table == "checks" else None


def _lowered_checks(before: _Options, after: _Options, reading: Reading) -> dict[str, list[str]]:
    """List, for each check, the files in which it is graded lower than before."""
    lowered = {}
    for check_name in dict.fromkeys(filter(None, map(_check_of, before | after))):
        old = _rule_of(check_name, before)
        new = _rule_of(check_name, after)
        if repr(old) == repr(new):
            continue
        # A glob stands for the files that it will match one day.
        globs = list(new) if isinstance(new, dict) else []
        paths = []
        for path in (*reading.once(head_paths), *globs):
            if _is_lower_grade(grade_for(path, new), grade_for(path, old)):
                paths.append(path)
        if paths:
            lowered[check_name] = paths
    return lowered


def _rule_of(check_name: str, options: _Options) -> Any:
    return options.get(Option("reviewer", "checks", check_name)) or _table(f"checks {check_name}", options)


def _table(scope: str, options: _Options) -> dict[str, Any]:
    return {option.name: value for option, value in options.items() if option.scope == scope}


def _demoted_files(before: _Options, after: _Options, reading: Reading) -> list[str]:
    old_globs = _globs_by_role(before)
    new_globs = _globs_by_role(after)
    if list(old_globs.items()) == list(new_globs.items()):
        return []
    old_roles = ChangeRoles(reading.change, old_globs)
    new_roles = ChangeRoles(reading.change, new_globs)
    matchers = [matcher(globs) for globs in (*old_globs.values(), *new_globs.values())]
    demoted = []
    for path in reading.once(head_paths):
        if not any(matches(path) for matches in matchers):
            continue
        old = old_roles.of(path)
        new = new_roles.of(path)
        if old == new or old not in ("implementation", "test"):
            continue
        # Implementation is checked the more closely, unless the file holds tests.
        version = reading.version(reading.change.head, path)
        if new != "implementation" or (version.language and version.tests.tests):
            demoted.append(path)
    return demoted


def _globs_by_role(options: _Options) -> dict[Role, tuple[str, ...]]:
    table: dict[Any, Any] = _table("roles", options)
    return {role: tuple(entries(globs)) for role, globs in table.items() if role in get_args(Role)}
