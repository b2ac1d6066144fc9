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
    from reviewer import pipeline
    from reviewer.baseline.benchmark_file import find_benchmark
    from reviewer.git.repository import Repository
    from reviewer.git.snapshot import Snapshot
    from reviewer.measurement.changes import find_change
    from reviewer.request import Request, history_of
    from reviewer.settings import read_settings

    repository = Repository(Path(order.mirror), Path(order.mirror), None)
    base_tip = Snapshot(repository, order.base)
    settings = read_settings(base_tip)
    change = find_change(repository, order.base, order.head)
    pull = order.pull_request
    request = Request(
        change,
        settings,
        reported_tests=lambda: order.tests,
        history=history_of(change, settings),
        benchmark=find_benchmark(base_tip, settings),
        branch=pull.head_branch if pull else None,
        pull_request=pull,
    )
    return pipeline.review(request)


if __name__ == "__main__":
    main()
