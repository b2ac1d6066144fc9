"""What the Action hands to the runner: log lines, the job summary and outputs."""

import os
import tempfile
from pathlib import Path

from reviewer.errors import ReviewerError
from reviewer.github.workflow_commands import command, log_line
from reviewer.model.results import Review
from reviewer.report import json


def log(text: str) -> None:
    print(log_line(text))


def notify(level: str, text: str) -> None:
    print(command(level, text, title="reviewer"))


def write_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def write_outputs(review: Review) -> None:
    report = Path(tempfile.mkdtemp(prefix="review-", dir=os.environ.get("RUNNER_TEMP"))) / "review.json"
    report.write_text(json.render(review))
    outputs = {
        "verdict": review.verdict,
        "net-units": sum(totals.net_units for totals in review.totals.values()),
        "churn": sum(totals.churn for totals in review.totals.values()),
        "report": report,
    }
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


def ask_to_save_baseline() -> None:
    _append("GITHUB_OUTPUT", "save-baseline=true\n")


def variable(name: str) -> str:
    if not os.environ.get(name):
        raise ReviewerError(f"{name} is not set. Outside a workflow, use `reviewer review`.")
    return os.environ[name]


def _append(name: str, text: str) -> None:
    with Path(variable(name)).open("a", encoding="utf-8", newline="\n") as file:
        file.write(text)
