"""Waiting for what another process does."""

import time


def wait_for(condition, explain=str, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"It never happened.\n{explain()}"
        time.sleep(0.05)
    return found
