"""Where this job's test results come from: its reports, a run of our own, or GitHub's checks."""

import dataclasses

from msgspec.structs import replace

from reviewer.action.inputs import Inputs, Job
from reviewer.errors import ReviewerError
from reviewer.gate.plan import GateResult, TestPlan
from reviewer.github.checks import CheckReader
from reviewer.model.results import TestOutcome

# These run a stranger's pull request with the repository's secrets and a token that can write.
PRIVILEGED_EVENTS = ("pull_request_target", "workflow_run")
_WHAT_TO_ADD = (
    "No tests could run in this job. Put the step after the one that installs the test runner, "
    "or give it `junit` or `test-command`."
)


def refuse_unsafe(event: str, inputs: Inputs) -> None:
    reads_reports = inputs.junit or inputs.coverage
    runs_code = inputs.python or inputs.test_command or inputs.deep
    if event in PRIVILEGED_EVENTS and (reads_reports or runs_code):
        raise ReviewerError(
            f"Under `{event}` no tests are run and no report is trusted, as a fork could steal the token or "
            "forge the report. Remove `junit`, `coverage`, `deep`, `python` and `test-command`, "
            "and test under `pull_request`."
        )


def plan_for(event: str, inputs: Inputs) -> TestPlan | None:
    may_run = inputs.run_tests and event not in PRIVILEGED_EVENTS
    if may_run or inputs.junit:
        return TestPlan(
            inputs.python,
            inputs.junit,
            command_writes_junit=bool(inputs.test_command),
            runs_beside=inputs.deep,
        )
    return None


def held_to_job_status(gate: GateResult, inputs: Inputs, job: Job) -> GateResult:
    """Doubt reports that pass in a job that failed: the step that broke may have written none, or half."""
    if not job.has_failed or not inputs.reads_reports or gate.outcome.status != "passed":
        return gate
    reason = "the reports show no failure, yet an earlier step of the job failed"
    return dataclasses.replace(gate, outcome=replace(gate.outcome, status="unconfirmed", reason=reason))


def outcome_of_checks(checks: CheckReader, commit: str, job: Job, plan: TestPlan | None) -> TestOutcome:
    # This job waits for us, so it does not count; but one that has failed must not pass by its absence.
    own_runs = () if job.has_failed else job.check_runs
    outcome = checks.outcome(commit, own_runs=own_runs)
    if plan is None:
        return outcome
    return replace(outcome, notes=(*outcome.notes, _WHAT_TO_ADD))
