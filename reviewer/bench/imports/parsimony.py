"""Parsimony's records, which come measured."""

import re

from msgspec import Struct

from reviewer.bench.attempts import Attempt, Count, Net, Status, Units


class Metrics(Struct):
    units_added: Count | None = None
    units_deleted: Count | None = None
    net_units: Net | None = None
    churn: Count | None = None
    mode: str | None = None
    touched_files: list[str] | None = None
    excluded_files: list[str] | None = None
    approximate_files: list[str] | None = None


class Track(Struct):
    language: str = "python"


class Record(Struct):
    agent: str
    task_id: str
    resolved: bool | None
    evaluation_result: str | None = None
    analysis_status: str | None = None
    benchmark_tasks: int | None = None
    self_run: bool | None = None
    measurement_track: Track | None = None
    metrics: Metrics | None = None
    human_metrics: Metrics | None = None


def convert(record: Record, task_set: str | None) -> Attempt:
    metrics, human = record.metrics or Metrics(), record.human_metrics or Metrics()
    unmeasured = _why_unmeasured(metrics, record.analysis_status)
    repeat = re.fullmatch(r"(.+)#([0-9]{1,6})", record.task_id)
    reference = None
    if not _why_unmeasured(human) and human.units_added is not None and human.units_deleted is not None:
        reference = Units(human.units_added, human.units_deleted, human.units_added + human.units_deleted)
    # Records do not name their benchmark, but its size tells most apart.
    usual_set = f"parsimony-{record.benchmark_tasks}" if record.benchmark_tasks else "parsimony"
    return Attempt(
        entry=record.agent,
        task_set=task_set or usual_set,
        language=(record.measurement_track or Track()).language,
        task=repeat[1] if repeat else record.task_id,
        attempt=int(repeat[2]) if repeat else 1,
        status=_status(record),
        reason=unmeasured,
        net_units=None if unmeasured else metrics.net_units,
        churn=None if unmeasured else metrics.churn,
        reference=reference,
        approximate=bool(metrics.approximate_files),
        self_run=bool(record.self_run),
    )


def _status(record: Record) -> Status:
    if record.resolved:
        return "pass"
    failed = record.resolved is False and record.evaluation_result in (None, "failed", "unresolved")
    return "fail" if failed else "error"


def _why_unmeasured(metrics: Metrics, analysis: str | None = None) -> str | None:
    if metrics.net_units is None or metrics.churn is None:
        return "the record has no counts" + (f" ({analysis})" if analysis not in (None, "ok") else "")
    if metrics.mode != "full_file":
        return "the counts are not of whole files"
    if not set(metrics.touched_files or ()) - set(metrics.excluded_files or ()):
        return "the patch touches no implementation file"
    return None
