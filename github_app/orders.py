"""Having a review made by a child process, within limits on time and memory."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from reviewer.errors import ReviewerError
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Review, TestOutcome
from reviewer.runners.environment import for_tests
from reviewer.runners.process import run_limited

ORDER_FILE, ANSWER_FILE = "order.json", "answer.json"


class Order(Struct, frozen=True, kw_only=True):
    """`base` is the tip that holds the settings."""

    mirror: str
    base: str
    head: str
    tests: TestOutcome
    pull_request: PullRequest | None
    seconds: int
    memory_bytes: int


class Crashed(ReviewerError):
    """`output` is for the operator's log: it can hold paths of their machine."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


def review_apart(order: Order, scratch: Path) -> Review:
    with TemporaryDirectory(dir=scratch) as name:
        folder = Path(name)
        (folder / ORDER_FILE).write_bytes(msgspec.json.encode(order))
        environ = for_tests(os.environ) | {"TMPDIR": name}
        command = [sys.executable, "-P", "-m", "github_app.child"]
        ended = run_limited(command, folder, environ, order.seconds, folder / "log")
        if ended.stopped:
            raise ReviewerError(
                f"It was stopped: {ended.stopped}. The App's operator can raise `REVIEWER_APP_TIMEOUT`."
            )
        if ended.exit_code != 0:
            raise Crashed(
                f"Its process failed. It may need more than {order.memory_bytes // 2**20:,} MiB of memory: "
                "the App's operator can raise `REVIEWER_APP_MEMORY_MB`, and has the details in the log.",
                ended.output_tail,
            )
        answer: Review | str = msgspec.json.decode((folder / ANSWER_FILE).read_bytes(), type=Review | str)
    if isinstance(answer, str):
        raise ReviewerError(answer)
    return answer
