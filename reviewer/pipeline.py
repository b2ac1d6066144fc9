"""Two commits in, a review out. Every door calls this."""

from collections.abc import Sequence

from msgspec.structs import asdict

from reviewer.authorship.marks import find_authorship
from reviewer.baseline.benchmark import hold_against
from reviewer.baseline.history import History
from reviewer.baseline.outliers import find_outliers
from reviewer.baseline.shared import SharedHistory
from reviewer.bench.attempts import Attempt
from reviewer.checklist.items import build_checklist
from reviewer.checklist.reading_order import rank_definitions, reading_order
from reviewer.checklist.untested import untested_definitions, untested_findings
from reviewer.checklist.verdict import binding, decide
from reviewer.checks.run import run_checks
from reviewer.findings.findings import make_findings
from reviewer.findings.incomplete import merged
from reviewer.gate.plan import GateResult, TestPlan
from reviewer.git.change import Change
from reviewer.git.history import commits_of
from reviewer.measurement.read import read
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Outlier, Review, TestOutcome
from reviewer.progress import Progress, silent
from reviewer.settings import Settings

NOT_RUN = TestOutcome(status="not-run")


def review_change(
    change: Change,
    settings: Settings,
    *,
    tests: TestPlan | GateResult | TestOutcome = NOT_RUN,
    history: SharedHistory | bool = True,
    benchmark: Sequence[Attempt] | None = None,
    branch: str | None = None,
    pull_request: PullRequest | None = None,
    notes: Sequence[str] = (),
    progress: Progress = silent,
) -> Review:
    """`tests` is how to get the tests' outcome, or the outcome itself where a door already has it."""
    progress("Measuring the change")
    reading = read(change, settings)
    measurement = reading.measurement
    if isinstance(tests, TestPlan):
        from reviewer.gate.gate import run_gate

        tests = run_gate(reading, tests, progress)
    gate = tests if isinstance(tests, GateResult) else GateResult(tests)
    outcome = gate.outcome

    if history is True:
        history = SharedHistory(change.repository, change.base_commit, settings)
    histories = [history.of(family, progress) for family in measurement.totals] if history else []
    populations = [past.population for past in histories]
    baselines = tuple(population.summary() for population in populations)
    outliers = tuple(
        outlier for population in populations for outlier in find_outliers(measurement, population)
    )
    size_notes = _history_notes(change, histories, outliers)
    if benchmark is not None:
        past_changes = {population.language: population.samples for population in populations}
        for family in measurement.totals:
            held = hold_against(benchmark, measurement, family, past_changes.get(family, ()))
            baselines, outliers = (*baselines, held.baseline), (*outliers, *held.outliers)
            size_notes += held.notes
    flagged = binding(outliers, baselines)

    untested = untested_definitions(change, measurement, gate.unrun_lines)
    checked = run_checks(reading)
    findings = make_findings([*gate.hits, *untested_findings(untested), *checked.hits], reading)
    ranked = rank_definitions(measurement, flagged, untested)
    return Review(
        **asdict(measurement),
        authorship=find_authorship(change, branch, pull_request, settings.agents),
        tests=outcome,
        baselines=baselines,
        outliers=outliers,
        findings=findings,
        reading_order=tuple(reading_order(measurement, ranked)),
        checklist=build_checklist(change, measurement, outcome, flagged, findings, ranked),
        verdict=decide(measurement, outcome, baselines, outliers, findings),
        notes=(*notes, *size_notes),
        incomplete=merged([*gate.incomplete, *checked.incomplete]),
    )


def _history_notes(change: Change, histories: Sequence[History], outliers: Sequence[Outlier]) -> list[str]:
    notes = [note for past in histories for note in past.population.notes]
    flagged = {outlier.language for outlier in outliers if outlier.path is None}
    if any(past.mostly_single_commits and past.population.language in flagged for past in histories):
        commits = len(commits_of(change))
        if commits > 1:
            notes.append(
                f"History is mostly single commits, so these {commits:,} together look large beside it."
            )
    return list(dict.fromkeys(notes))
