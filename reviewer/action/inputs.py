"""The Action's inputs, and what it knows of its job. action.yml passes them as variables."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self, cast, get_args

from msgspec.structs import replace

from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.settings import FailOn, Settings

_BOOLEANS = ("true", "false")


@dataclass(frozen=True)
class Inputs:
    junit: tuple[str, ...]
    python: str | None
    test_command: str | None
    run_tests: bool
    deep: bool
    coverage: tuple[str, ...]
    only_ai: bool | None
    fail_on: FailOn | None
    baseline: str | None

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> Self:
        only_ai = _choice(environ, "only-ai", _BOOLEANS)
        inputs = cls(
            junit=_lines(environ, "junit"),
            python=_value(environ, "python") or None,
            test_command=_value(environ, "test-command") or None,
            run_tests=_choice(environ, "run-tests", _BOOLEANS) != "false",
            deep=_choice(environ, "deep", _BOOLEANS) == "true",
            coverage=_lines(environ, "coverage"),
            only_ai=only_ai == "true" if only_ai else None,
            fail_on=cast(FailOn | None, _choice(environ, "fail-on", get_args(FailOn))),
            baseline=_value(environ, "baseline") or None,
        )
        if inputs.test_command and not inputs.run_tests:
            raise ReviewerError("`run-tests: false` contradicts `test-command`. Leave one out.")
        if inputs.deep and not inputs.run_tests:
            raise ReviewerError("`run-tests: false` contradicts `deep`. Leave one out.")
        return inputs

    @property
    def reads_reports(self) -> bool:
        """Whether the results are those that earlier steps of the job wrote."""
        return bool(self.junit) and not self.test_command

    def over(self, settings: Settings) -> Settings:
        return replace(
            settings,
            test_command=self.test_command or settings.test_command,
            only_ai=settings.only_ai if self.only_ai is None else self.only_ai,
            fail_on=self.fail_on or settings.fail_on,
            baseline=self.baseline or settings.baseline,
        )


@dataclass(frozen=True)
class Job:
    """`identity` differs between the jobs that test one commit, and stays the same on a re-run."""

    name: str
    identity: str
    is_first_of_matrix: bool
    has_failed: bool
    check_runs: tuple[int, ...]

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> Self:
        matrix = json.loads(_value(environ, "matrix") or "null") or {}
        job, given = environ.get("GITHUB_JOB", "job"), _value(environ, "job-name")
        name = given or job
        # The file, since two workflows may share a name.
        workflow = environ.get("GITHUB_WORKFLOW_REF", "").partition("@")[0]
        check_run = _value(environ, "check-run")
        return cls(
            name=f"{name} ({', '.join(map(str, matrix.values()))})" if matrix else name,
            identity=json.dumps([workflow, job, given, matrix], sort_keys=True),
            is_first_of_matrix=_value(environ, "job-index") in ("", "0"),
            has_failed=_value(environ, "job-status") in ("failure", "cancelled"),
            check_runs=(int(check_run),) if check_run.isdecimal() else (),
        )


def _value(environ: Mapping[str, str], name: str) -> str:
    return environ.get(f"REVIEWER_ACTION_{name.upper().replace('-', '_')}", "").strip()


def _lines(environ: Mapping[str, str], name: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, _value(environ, name).splitlines())))


def _choice(environ: Mapping[str, str], name: str, choices: tuple[str, ...]) -> str | None:
    value = _value(environ, name).lower()
    if value and value not in choices:
        raise ReviewerError(f"The input `{name}` cannot be {code(value)}. Use one of: {', '.join(choices)}.")
    return value or None
