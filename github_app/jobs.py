"""Jobs on DBOS: storing them, and running each to its end."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any
from zlib import crc32

import msgspec
from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from github_app.config import Config
from github_app.job import Job
from github_app.monitoring import JOBS, about, log
from github_app.work import Done, Work

_QUEUE = "reviews"
# DBOS runs only jobs of its own version. With the format's here, a release takes over the last one's.
_FORMAT_VERSION = "1"
# DBOS runs one job a partition, and picks partitions at random. An installation spreads over no more
# than these, so its backlog does not raise its share.
_LANES = 8
_POLL_SECONDS = 0.2
# GitHub can redeliver for three days.
_KEPT = timedelta(days=7)
_BATCH = 1000


# A workflow's arguments are stored, so what it works with cannot be among them.
_work: Work | None = None


@DBOS.workflow(name="job")
def _run(stored: str) -> None:
    done = msgspec.json.decode(_step(stored), type=Done)
    store(done.then, done.delay)


@DBOS.step(name="do")
def _step(stored: str) -> str:
    assert _work, "only a worker listens to the queue"
    job = msgspec.json.decode(stored, type=Job)
    with about(job.delivery):
        return msgspec.json.encode(_do(job, _work)).decode()


def launch(config: Config, worker_id: str, work: Work | None) -> None:
    """Without `work`, this process stores jobs and runs none."""
    global _work
    _work = work
    DBOS(
        config={
            "name": "reviewer",
            "system_database_url": config.database_url,
            "application_version": _FORMAT_VERSION,
            "executor_id": worker_id,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
        }
    )
    DBOS.listen_queues([_QUEUE] if work else [])
    DBOS.launch()
    DBOS.register_queue(
        _QUEUE,
        worker_concurrency=config.jobs,
        partition_concurrency=1,
        polling_interval_sec=_POLL_SECONDS,
        on_conflict="always_update" if work else "never_update",
    )


def store(jobs: Iterable[Job], delay: float = 0) -> None:
    """A job whose id is known, as a redelivery's is, is not stored again."""
    for job in jobs:
        lane = f"{job.installation}/{crc32(job.subject.encode()) % _LANES}"
        with SetWorkflowID(job.id), SetEnqueueOptions(queue_partition_key=lane, delay_seconds=delay or None):
            DBOS.enqueue_workflow(_QUEUE, _run, msgspec.json.encode(job).decode())


def count_waiting() -> int:
    return len(_list(status="ENQUEUED", limit=_BATCH))


def busy_workers() -> set[str]:
    return {found.executor_id for found in _list(status="PENDING") if found.executor_id}


def take_over(worker_id: str) -> None:
    log.warning("Worker %s is gone: %d jobs go back", worker_id, len(DBOS.recover_workflows([worker_id])))


def removals_since(moment: datetime) -> list[Job]:
    return _jobs(workflow_id_prefix="remove/", start_time=moment.isoformat())


def forget_old() -> None:
    before = (datetime.now(UTC) - _KEPT).isoformat()
    ended = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
    while old := _list(status=ended, end_time=before, limit=_BATCH):
        DBOS.delete_workflows([found.workflow_id for found in old])


def _do(job: Job, work: Work) -> Done:
    # A job reads everything afresh, so it also does the work of those that wait behind it now.
    waiting = (
        [] if job.kind == "ask" else _jobs(status="ENQUEUED", workflow_id_prefix=job.subject, limit=_BATCH)
    )
    done = work.do(job)
    JOBS.labels(done.result).inc()
    log.info(
        "%s %s %s: %s",
        job.kind,
        job.repository or job.installation,
        job.number or job.commit[:10],
        done.result,
    )
    if not done.delay:
        _supersede([other for other in waiting if done.covers(other)])
    return done


def _supersede(jobs: Sequence[Job]) -> None:
    if jobs:
        DBOS.cancel_workflows([job.id for job in jobs])
    for job in jobs:
        JOBS.labels("superseded").inc()
        with about(job.delivery):
            log.info("superseded")


def _jobs(**filters: Any) -> list[Job]:
    found = DBOS.list_workflows(load_output=False, **filters)
    return [msgspec.json.decode(each.input["args"][0], type=Job) for each in found if each.input]


def _list(**filters: Any) -> list[Any]:
    return DBOS.list_workflows(load_input=False, load_output=False, **filters)
