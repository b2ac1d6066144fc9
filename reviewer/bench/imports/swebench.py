"""SWE-bench predictions: the report gives the outcome, and a local clone the size."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from reviewer.bench.attempts import Attempt, Status, Units
from reviewer.bench.imports.patches import DoesNotApply, apply_patch
from reviewer.bench.imports.records import read_records, typed
from reviewer.errors import ReviewerError
from reviewer.git.repository import Repository
from reviewer.git.snapshot import Snapshot
from reviewer.languages.table import family_of
from reviewer.measurement.measure import measure_change
from reviewer.measurement.roles import assign_roles
from reviewer.model.results import FileChange
from reviewer.progress import Progress
from reviewer.prose import code, listing


class Prediction(Struct):
    instance_id: str
    model_name_or_path: str
    model_patch: str | None


class _Instance(Struct):
    instance_id: str
    repo: str
    base_commit: Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{7,40}\Z")]
    patch: str | None = None


class _Report(Struct):
    resolved_ids: set[str]
    unresolved_ids: set[str] = set()
    error_ids: set[str] = set()


class _Patch(Struct):
    """The implementation files that a patch changes, or why they are not known."""

    files: Sequence[FileChange] = ()
    problem: str | None = None

    def units(self, family: str) -> tuple[tuple[Units, ...], str | None]:
        files = [file for file in self.files if family_of(file.language) == family]
        if not files:
            return (), self.problem or f"the patch touches no {family} implementation file"
        if unmeasured := next(filter(None, (file.unmeasured for file in files)), None):
            return (), f"a file cannot be measured: {unmeasured}"
        return tuple(
            Units(f.units_added or 0, f.units_deleted or 0, f.review_churn or 0) for f in files
        ), None


def convert(
    predictions: Sequence[Prediction],
    dataset: Path,
    report_path: Path,
    clones: Sequence[Repository],
    task_set: str | None,
    progress: Progress,
) -> list[Attempt]:
    instances = {
        one.instance_id: one for one in typed(read_records(dataset), _Instance, dataset, "SWE-bench task")
    }
    report, *more = typed(read_records(report_path), _Report, report_path, "SWE-bench report")
    tasks = Counter(prediction.instance_id for prediction in predictions)
    if more or max(tasks.values()) > 1 or len({one.model_name_or_path for one in predictions}) > 1:
        raise ReviewerError(
            "A report covers one model's one prediction for each task. Import each run on its own."
        )
    if unknown := [code(task) for task in tasks if task not in instances]:
        raise ReviewerError(f"The dataset lacks {listing(unknown)}. Pass the one that these were made for.")
    judged = report.resolved_ids | report.unresolved_ids | report.error_ids
    if judged and judged.isdisjoint(tasks):
        raise ReviewerError("The report names none of the predictions' tasks. Pass the one of this run.")

    attempts = []
    for done, prediction in enumerate(predictions):
        progress("Measuring patches", done, len(predictions))
        instance = instances[prediction.instance_id]
        model, human = _measure(clones, instance, prediction.model_patch, instance.patch)
        # The real fix decides, so that a task has one language for all models.
        families = Counter(filter(None, (family_of(f.language) for f in human.files or model.files)))
        family = max(sorted(families), key=families.__getitem__, default="python")
        (files, unmeasured), (reference, _) = model.units(family), human.units(family)
        status, unjudged = _outcome(prediction, report)
        total = _sum(files)
        attempts.append(
            Attempt(
                entry=prediction.model_name_or_path,
                task_set=task_set or dataset.stem,
                language=family,
                task=prediction.instance_id,
                status=status,
                reason="; ".join(filter(None, [unjudged, unmeasured])) or None,
                net_units=total.added - total.deleted if total else None,
                churn=total.added + total.deleted if total else None,
                files=files,
                reference=_sum(reference),
            )
        )
    return attempts


def _outcome(prediction: Prediction, report: _Report) -> tuple[Status, str | None]:
    task = prediction.instance_id
    if task in report.resolved_ids:
        return "pass", None
    if task in report.unresolved_ids:
        return "fail", None
    if not (prediction.model_patch or "").strip():
        return "extract-error", None
    return "error", "the evaluation broke" if task in report.error_ids else "the report has no verdict"


def _measure(clones: Sequence[Repository], instance: _Instance, *patches: str | None) -> list[_Patch]:
    for clone in clones:
        # Asked of the object store, since git itself would fetch into a partial clone.
        if instance.base_commit in clone.objects and (commit := clone.find_commit(instance.base_commit)):
            return [_measure_one(Snapshot(clone, commit), commit, patch or "") for patch in patches]
    problem = f"no clone has the base commit: pass one of {code(instance.repo)} with --repo"
    return [_Patch(problem=problem) for _ in patches]


def _measure_one(base: Snapshot, commit: str, patch: str) -> _Patch:
    if not patch.strip():
        return _Patch(problem="the patch is empty")
    try:
        change = apply_patch(base, commit, patch)
    except DoesNotApply as error:
        return _Patch(problem=str(error))
    files = measure_change(change, assign_roles(change, {})).files
    return _Patch([file for file in files if file.role == "implementation"])


def _sum(files: Sequence[Units]) -> Units | None:
    if not files:
        return None
    return Units(
        sum(f.added for f in files), sum(f.deleted for f in files), sum(f.review_churn for f in files)
    )
