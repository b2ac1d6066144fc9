"""One review, in a process of its own. It has no token, and runs none of the change's code."""

import os
import resource
import signal
from contextlib import suppress
from pathlib import Path

import msgspec

from github_app.orders import ANSWER_FILE, ORDER_FILE, Order
from reviewer.errors import ReviewerError
from reviewer.model.results import Review

_NICENESS = 10
_ALARM_MARGIN = 10


def main() -> None:
    order = msgspec.json.decode(Path(ORDER_FILE).read_bytes(), type=Order)
    # Not RLIMIT_AS: that would count the pack files that are mapped. macOS refuses some values.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (order.memory_bytes, order.memory_bytes))
    # The worker that would stop us may have been killed.
    signal.alarm(order.seconds + _ALARM_MARGIN)
    # Deliveries must be answered in time, however many reviews run.
    os.nice(_NICENESS)
    try:
        answer: Review | str = _review(order)
    except ReviewerError as error:
        answer = str(error)
    Path(ANSWER_FILE).write_bytes(msgspec.json.encode(answer))


def _review(order: Order) -> Review:
    from reviewer.baseline.benchmark import committed_benchmark, left_out
    from reviewer.git.repository import Repository
    from reviewer.git.snapshot import Snapshot
    from reviewer.measurement.changes import find_change
    from reviewer.pipeline import review_change
    from reviewer.settings import read_settings

    repository = Repository(Path(order.mirror), Path(order.mirror), None)
    tip, pull = Snapshot(repository, order.base), order.pull_request
    settings = read_settings(tip.read)
    benchmark, notes = None, []
    try:
        benchmark = committed_benchmark(tip, settings.baseline) if settings.baseline else None
    except ReviewerError as error:
        notes.append(left_out(error))
    return review_change(
        find_change(repository, order.base, order.head),
        settings,
        tests=order.tests,
        benchmark=benchmark,
        branch=pull.head_branch if pull else None,
        pull_request=pull,
        notes=notes,
    )


if __name__ == "__main__":
    main()
