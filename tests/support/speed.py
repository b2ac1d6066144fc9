"""Settings that shorten the suite, and change no test's outcome."""

import gc
import os
from pathlib import Path

import pytest


def pytest_collection_finish():
    # Otherwise each full collection walks through every test and every imported module.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Start three workers for two cores, since many tests wait for a process or a time limit."""
    cores = yield
    if "PYTEST_XDIST_AUTO_NUM_WORKERS" in os.environ:
        return cores
    return cores + cores // 2


@pytest.fixture(autouse=True)
def faster_programs(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("startup")))
    monkeypatch.setenv("NODE_COMPILE_CACHE", str(tmp_path_factory.getbasetemp() / "node-compile-cache"))
