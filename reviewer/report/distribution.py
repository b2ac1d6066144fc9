"""A history baseline, for a terminal."""

from reviewer.baseline.distribution import HistoryReport
from reviewer.prose import count
from reviewer.report.summary import baseline_sentence
from reviewer.report.terminal import bold, table


def render(report: HistoryReport) -> str:
    lines = []
    for baseline in report.baselines:
        title = f"Baseline: {baseline.description}" if baseline.usable else baseline_sentence(baseline)
        lines += [
            bold(title),
            f"At {report.base_commit[:7]}; {count(baseline.newly_measured, 'commit')} newly measured.",
        ]
        if baseline.samples:
            rows = [["", *baseline.quantiles["churn"]]]
            rows += [
                [name.replace("_", " "), *(f"{value:,}" for value in values.values())]
                for name, values in baseline.quantiles.items()
            ]
            lines += ["", *table(rows, "<>>>>>>")]
        limits = [f"{kind} from {units:,}" for kind, units in baseline.flagged_from.items() if units]
        if limits:
            lines += ["", f"Flagged, in units: {', '.join(limits)}."]
        lines += [*baseline.notes, ""]
    return "\n".join(lines)
