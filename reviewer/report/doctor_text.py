"""What `reviewer doctor` found, for a terminal."""

from collections.abc import Iterator

from reviewer.doctor.examine import Diagnosis, SuiteReport
from reviewer.matching import grouped
from reviewer.prose import code, count, listing, visible
from reviewer.report import summary
from reviewer.report.terminal import bold, wrapped

_SHOWN_ERRORS = 3
_OTHER_REMEDIES = (
    "If they pass when you run them, check the interpreter (`--python`), or give reviewer what you use: "
    "`setup_command` for a build, `copy` for ignored files, or `test_command` for another way to run them."
)


def render(diagnosis: Diagnosis, branch: str) -> str:
    if diagnosis.passes:
        heading = bold(f"The tests pass on {branch}", "green")
    else:
        heading = bold(f"A review cannot confirm the tests on {branch}", "red")
    sections = [[heading]]
    for suite in diagnosis.suites:
        sections.append(list(_suite_lines(suite, diagnosis.commit)))
    sections.append(list(_not_run_lines(diagnosis)))
    sections.append(list(_advice_lines(diagnosis)))
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"


def _suite_lines(suite: SuiteReport, commit: str) -> Iterator[str]:
    outcome = suite.outcome
    took = f", {outcome.seconds:,.0f} s" if outcome.seconds and outcome.seconds >= 1 else ""
    yield bold(suite.name + took)
    if outcome.python:
        yield wrapped(f"Interpreter: {outcome.python}", "  ")
    yield wrapped(" ".join([summary.tests_sentence(outcome, commit, None), *outcome.notes]), "  ")
    for cause, times, test in suite.errors[:_SHOWN_ERRORS]:
        others = f" and {count(times - 1, 'other')}" if times > 1 else ""
        yield wrapped(f"- {code(test, 120)}{others}: {code(cause or 'no message')}", "  ")
    if len(suite.errors) > _SHOWN_ERRORS:
        yield f"  - {count(len(suite.errors) - _SHOWN_ERRORS, 'other error')}"
    if suite.output:
        yield "  Its output ends:"
        yield from (f"    | {visible(line)}" for line in suite.output)
    if suite.stale_build:
        yield wrapped("The tests used your own build, so a change to its sources would be unconfirmed.", "  ")
    if outcome.status == "passed":
        for alike in grouped(suite.missing_stages, lambda entry: entry.why):
            stages = listing([entry.what for entry in alike], 4)
            yield wrapped(f"A review will go without {stages}: {alike[0].why}.", "  ")


def _not_run_lines(diagnosis: Diagnosis) -> Iterator[str]:
    for entry in diagnosis.not_run:
        paths = listing([code(path, 80) for path in entry.paths], 2)
        yield wrapped(f"A change to {paths} would be unconfirmed, without {entry.what}: {entry.why}.")


def _advice_lines(diagnosis: Diagnosis) -> Iterator[str]:
    if diagnosis.proven_settings:
        yield wrapped("With these lines in `reviewer.toml`, the tests were seen to pass:")
        yield ""
        yield from (f"    {visible(line)}" for line in diagnosis.proven_settings)
        return
    if diagnosis.failed_settings:
        yield wrapped(f"{listing([code(line) for line in diagnosis.failed_settings])} did not mend it.")
    if any(suite.ran_out_of_time for suite in diagnosis.suites):
        yield wrapped("If the suite is just slow, raise `test_timeout`, which is in seconds.")
    elif not diagnosis.passes:
        yield wrapped(_OTHER_REMEDIES)
    elif diagnosis.needs_nothing and not diagnosis.not_run:
        yield wrapped("No setting is needed. On a branch, run `reviewer review`.")
    elif not diagnosis.needs_nothing:
        yield wrapped("Set `setup_command` to the command that makes that build.")
