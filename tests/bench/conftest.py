import os
from contextlib import closing

import pytest

from tests.support.bench_runs import Bench
from tests.support.model_server import ModelServer


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """One task, and none of the developer's own servers, keys or proxies."""
    for name in list(os.environ):
        if name.startswith(("OLLAMA_", "OPENAI_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    return Bench(tmp_path).task("double")


@pytest.fixture
def server(request):
    with closing(ModelServer(getattr(request, "param", "ollama"))) as server:
        yield server
