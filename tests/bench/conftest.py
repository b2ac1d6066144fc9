import json
import os
from contextlib import closing

import pytest
from click.testing import CliRunner

from reviewer.cli.main import cli
from tests.support.bench_results import lines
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


@pytest.fixture
def results(tmp_path):
    return tmp_path / "the böard.jsonl"


@pytest.fixture
def board(results):
    def board(attempts, *options):
        results.write_bytes(lines(attempts))
        result = CliRunner().invoke(cli, ["bench", "board", *map(str, [results, *options])])
        assert result.exit_code == 0, result.output
        return result.stdout

    return board


@pytest.fixture
def tables(board):
    return lambda attempts, *options: json.loads(board(attempts, "--format", "json", *options))["tables"]


@pytest.fixture
def page(board, open_page, tmp_path):
    def page(attempts):
        board(attempts, "--format", "html", "--output", tmp_path / "board.html")
        return open_page(tmp_path / "board.html")

    return page
