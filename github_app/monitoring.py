"""The log, and the Prometheus metrics."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from prometheus_client import Counter, Gauge, Histogram

from reviewer.prose import visible

log = logging.getLogger("reviewer.app")
_delivery = ContextVar("delivery", default="-")

DELIVERIES = Counter("reviewer_deliveries", "Deliveries, by the status of our answer.", ["status"])
JOBS = Counter("reviewer_jobs", "Jobs that this process ended, by result.", ["result"])
WAITING = Gauge("reviewer_jobs_waiting", "Jobs that could start now, counted up to 1,000.")
REVIEW_SECONDS = Histogram(
    "reviewer_review_seconds", "Time of a review's own process.", buckets=(0.5, 1, 2, 5, 10, 30, 60, 120, 300)
)


class _Lines(logging.Formatter):
    """One line a record, so that no payload can forge another."""

    def format(self, record: logging.LogRecord) -> str:
        said = visible(super().format(record))
        return f"{self.formatTime(record)} {record.levelname} delivery={_delivery.get()} {said}"


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    log.setLevel(logging.INFO)
    # DBOS adds a handler of its own to a logger that has none.
    logging.getLogger("dbos").addHandler(logging.NullHandler())


@contextmanager
def about(delivery: str) -> Iterator[None]:
    token = _delivery.set(delivery)
    try:
        yield
    finally:
        _delivery.reset(token)
