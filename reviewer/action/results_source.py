"""Where this job's test results come from: its reports, a run of our own, or GitHub's checks."""

from msgspec.structs import replace

from reviewer.action.inputs import Inputs, Job
from reviewer.errors import ReviewerError
from reviewer.gate.gate import has_runner, run_gate
from reviewer.gate.plan import GateResult, TestPlan
from reviewer.git.change import Change
from reviewer.github.checks import CheckReader
from reviewer.github.client import GitHubRepository
from reviewer.measurement.read import read
from reviewer.progress import silent
from reviewer.settings import Settings

# These run a stranger's pull request with the repository's secrets and a token that can write.
_PRIVILEGED_EVENTS = ("pull_request_target", "workflow_run")
_WHAT_TO_ADD = (
    "No tests could run in this job. Put the step after the one that installs the test runner, "
    "or give it `junit` or `test-command`."
)


def refuse_unsafe(event: str, inputs: Inputs) -> None:
    if event in _PRIVILEGED_EVENTS and (inputs.junit or inputs.python or inputs.test_command):
        raise ReviewerError(
            f"Under `{event}` no tests are run and no report is trusted, as a fork could steal the token or "
            "forge the report. Remove `junit`, `python` and `test-command`, and test under `pull_request`."
        )


def find_results(
    event: str, inputs: Inputs, job: Job, change: Change, settings: Settings, github: GitHubRepository
) -> GateResult:
    may_run = inputs.run_tests and event not in _PRIVILEGED_EVENTS
    if inputs.junit or (
        may_run and (settings.test_command or has_runner(read(change, settings), inputs.python))
    ):
        plan = TestPlan(inputs.python, inputs.junit, command_writes_junit=bool(inputs.test_command))
        return run_gate(read(change, settings), plan, silent)
    # This job waits for us, so it does not count; but one that has failed must not pass by its absence.
    own_runs = () if job.has_failed else job.check_runs
    outcome = CheckReader(github, settings.test_checks).outcome(change.head_commit, own_runs=own_runs)
    return GateResult(replace(outcome, notes=(*outcome.notes, _WHAT_TO_ADD)) if may_run else outcome)
