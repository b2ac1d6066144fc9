"""Settings, from `[tool.reviewer]` in `pyproject.toml` or from `reviewer.toml`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

import msgspec
from msgspec import Meta, Struct

from reviewer import globs
from reviewer.errors import ReviewerError
from reviewer.git.snapshot import Snapshot
from reviewer.model.check_names import CHECK_NAMES
from reviewer.model.results import DEFAULT_PERCENTILE, Role, Verdict, reaches
from reviewer.prose import code, visible

FailOn = Literal["blocked", "close-review", "never"]
CommentOn = Literal["blocked", "close-review", "items", "standard-review", "light-review"]
Grade = Literal["off", "high", "medium", "low"]
Seconds = Annotated[float, Meta(gt=0, le=86_400)]
Text = Annotated[str, Meta(min_length=1)]


class Agent(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The marks that one AI tool leaves."""

    name: Text
    addresses: tuple[Text, ...] = ()
    logins: tuple[Text, ...] = ()
    branches: tuple[Text, ...] = ()
    labels: tuple[Text, ...] = ()
    footers: tuple[Text, ...] = ()


class SuiteSetting(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A test command for the changes under some globs, and the JUnit report that it writes."""

    paths: Annotated[tuple[Text, ...], Meta(min_length=1)]
    command: Text
    junit: Text | None = None


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    fail_on: Annotated[
        FailOn | None, Meta(description="The verdict that makes the exit code 1. Unset: `blocked`.")
    ] = None
    only_ai: Annotated[
        bool | None,
        Meta(
            description="Skip changes with no AI mark. Unset: on for the Action and the App, off for pushes."
        ),
    ] = None
    comment_on: Annotated[
        CommentOn,
        Meta(description="The lowest verdict that gets a new comment. `items`: any review with a checklist."),
    ] = "light-review"
    outlier_percentile: Annotated[
        float, Meta(ge=50, le=100, description="The rank from which a size is unusual. `100`: never.")
    ] = DEFAULT_PERCENTILE
    test_checks: Annotated[
        tuple[Text, ...] | None,
        Meta(description="Globs for the checks on GitHub that run tests. Unset: those named as tests."),
    ] = None
    hook_timeout: Annotated[Seconds, Meta(description="Seconds after which a push or an agent goes on.")] = (
        120
    )
    hook_deep_runs: Annotated[bool, Meta(description="Whether the pre-push hook makes the extra runs.")] = (
        False
    )
    test_command: Annotated[
        Text | None, Meta(description="A shell command that runs the tests, in place of pytest.")
    ] = None
    setup_command: Annotated[
        Text | None, Meta(description="A shell line that prepares each checkout, such as a build.")
    ] = None
    copy: Annotated[
        tuple[Text, ...], Meta(description="Globs of ignored files that each checkout gets from yours.")
    ] = ()
    suites: Annotated[
        tuple[SuiteSetting, ...], Meta(description="Test commands for the changes under some globs.")
    ] = ()
    test_timeout: Annotated[Seconds, Meta(description="Seconds that the test run may take.")] = 900
    rerun_failures: Annotated[bool, Meta(description="Run failed tests again, and on the base.")] = True
    old_tests: Annotated[bool, Meta(description="Run the base's tests on the new code.")] = True
    new_tests: Annotated[bool, Meta(description="Run the new tests on the base's code.")] = True
    coverage: Annotated[bool, Meta(description="Find the changed lines that no test ran.")] = True
    mutation: Annotated[bool, Meta(description="Plant faults in the changed lines, for tests to notice.")] = (
        True
    )
    mutation_timeout: Annotated[Seconds, Meta(description="Seconds that trying those faults may take.")] = 60
    extra_run_timeout: Annotated[Seconds, Meta(description="Seconds that each extra run may take.")] = 120
    baseline: Annotated[
        Text | None,
        Meta(description="Benchmark results to compare with, as a path from the repository's top."),
    ] = None
    roles: Annotated[
        dict[Role, tuple[Text, ...]], Meta(description="Globs for each role. They win over every other rule.")
    ] = {}
    checks: Annotated[
        dict[str, Grade | dict[Text, Grade]],
        Meta(description="For a check: `off` or a severity, for all files or by glob."),
    ] = {}
    agents: Annotated[tuple[Agent, ...], Meta(description="More AI tools to recognise.")] = ()

    def with_flags(self, test_command: str | None, test_timeout: float | None) -> Self:
        """Return these settings, overridden by those of the flags that were given."""
        return msgspec.structs.replace(
            self,
            test_command=test_command or self.test_command,
            test_timeout=test_timeout or self.test_timeout,
        )

    def fails_on(self, verdict: Verdict) -> bool:
        return reaches(verdict, self.fail_on or "blocked")

    def __post_init__(self) -> None:
        patterns = list(self.copy)
        for role_patterns in self.roles.values():
            patterns += role_patterns
        for rule in self.checks.values():
            if isinstance(rule, dict):
                patterns += rule
        for suite in self.suites:
            patterns += suite.paths
        for pattern in patterns:
            if not globs.is_valid(pattern):
                raise ValueError(f"{code(pattern)} is not a valid glob")


# Where settings come from: a working copy's folder, or a commit.
Origin = Path | Snapshot


def local_origin(base: Snapshot) -> Origin:
    """Return the working copy. A bare repository has none, so there it is the base commit."""
    return base.repository.work_tree or base


def local_settings(base: Snapshot) -> Settings:
    return read_settings(local_origin(base))


def read_settings(origin: Origin) -> Settings:
    found = {}
    if (own := _read(origin, "reviewer.toml")) is not None:
        found["reviewer.toml"] = _parse("reviewer.toml", own)
    # A pyproject.toml that never mentions us is not ours to judge.
    shared = _read(origin, "pyproject.toml") or b""
    if b"reviewer" in shared.replace(b"\0", b""):
        tools = _parse("pyproject.toml", shared).get("tool")
        if isinstance(tools, dict) and "reviewer" in tools:
            found["[tool.reviewer] of pyproject.toml"] = tools["reviewer"]
    if len(found) > 1:
        raise ReviewerError(f"There are settings in both {' and '.join(found)}. Keep them in one place.")
    return _validate(*found.popitem()) if found else Settings()


def _read(origin: Origin, name: str) -> bytes | None:
    if isinstance(origin, Snapshot):
        return origin.read(name)
    path = origin / name
    return path.read_bytes() if path.is_file() else None


def _parse(name: str, content: bytes) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ReviewerError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ReviewerError(f"{name} is not valid TOML: {visible(str(error))}. Correct it there.") from None


def _validate(place: str, table: object) -> Settings:
    _check_names(place, table)
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        problem = visible(str(error)).replace("`$.", "`")
    if "`checks[" in problem:
        problem += '. Each check takes "off", "low", "medium" or "high", or a table of those by glob'
    raise ReviewerError(f"Bad setting in {place}: {problem}. docs/settings.md lists the values it takes.")


def _check_names(place: str, table: object) -> None:
    top = table if isinstance(table, dict) else {}
    for kind, given, known in (
        ("setting", top, Settings.__struct_fields__),
        ("check", top.get("checks"), CHECK_NAMES),
        ("role", top.get("roles"), get_args(Role)),
    ):
        for name in given if isinstance(given, dict) else ():
            if name not in known:
                raise ReviewerError(f"Unknown {kind} {code(name)} in {place}. {_remedy_for(name, known)}")


def _remedy_for(unknown: str, known: Sequence[str]) -> str:
    from difflib import get_close_matches

    if unknown in ("tool", "reviewer"):
        return "Put the keys at the top level, with no table header."
    # In TOML, a key that is added at the end of the file belongs to the last table.
    if unknown in Settings.__struct_fields__:
        return "It is a setting of its own, so move it above this table's header."
    if close := get_close_matches(unknown, known, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Remove it, or use one of: {', '.join(known)}."
