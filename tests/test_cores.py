import multiprocessing
import os
import shutil
import subprocess
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer import cores
from tests.support.quick import examples


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(cores, "_processes", 3)


def test_work_is_shared_only_when_it_pays():
    def processes(weight):
        return len(set(cores.spread(lambda _: os.getpid(), range(6), [weight] * 6)))

    assert [processes(0), processes(0.3), processes(0.4), processes(9)] == [1, 1, 2, 3]


@settings(derandomize=True, database=None, deadline=None, max_examples=examples(40))
@given(st.lists(st.floats(0, 5), max_size=8))
def test_results_come_in_order_whatever_the_weights(weights):
    seen, items = [], range(len(weights))
    assert cores.spread(str, items, weights, lambda *pair: seen.append(pair)) == list(map(str, items))
    assert sorted(seen) == [(item, str(item)) for item in items]


def test_a_dead_helpers_share_is_done_here():
    own = os.getpid()
    assert cores.spread(lambda n: n if os.getpid() == own else os._exit(1), [1, 2, 3], [1] * 3) == [1, 2, 3]


def test_a_helpers_error_is_raised_here():
    with pytest.raises(ZeroDivisionError):
        cores.spread(lambda n: 1 / n, [1, 0], [1, 1])


def test_a_shared_review_equals_one_made_alone(repo, monkeypatch):
    monkeypatch.setattr("reviewer.checks.run._COST_WORTH_A_PROCESS", 100)
    monkeypatch.setattr("reviewer.measurement.measure._BYTES_WORTH_A_PROCESS", 1000)
    monkeypatch.setattr("reviewer.baseline.past_sizes._FILES_WORTH_A_PROCESS", 10)
    code = "".join(f"def f{n}(x):\n    return x * {n}\n" for n in range(150))
    repo.commit({f"m{n}.py": code for n in range(9)})
    repo.history([1, 2, 3] * 15)
    repo.branch()
    repo.commit({f"m{n}.py": code.replace(f"x * {n}\n", f"y{n}\n") for n in range(8)} | {"m8.py": "def ("})
    shared = repo.review(tests=False)
    shutil.rmtree(repo.path / ".git/reviewer")
    with cores.alone():
        assert repo.review(tests=False) == shared
    assert {finding.check for finding in shared.findings} >= {"unparsable", "undefined-name"}


def test_a_helpers_results_arrive_before_an_interrupt():
    own = os.getpid()

    def work(number):
        if number == 1999 or os.getpid() == own:
            time.sleep(600 if number == 1999 else 0.05)

    def interrupt(number, _):
        if number == 1998:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cores.spread(work, range(2000), [0.0011] * 2000, interrupt)
    assert not multiprocessing.active_children()


def test_the_work_is_done_here_when_no_process_can_be_started(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert cores.spread(str, [1, 2, 3], [1] * 3) == ["1", "2", "3"]


def test_no_worker_outlives_a_parent_that_is_killed():
    script = """
import os, time
from reviewer import cores
cores._processes = 3
cores.spread(time.sleep, [0, 90, 90], [1] * 3, lambda *_: os.kill(os.getpid(), 9))
"""
    # The workers inherit the output pipe, so one that lived on would run into the time limit.
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert ended.returncode == -9
