"""A model that answers each task once, with one code block."""

import asyncio
import re
import time
from collections.abc import Awaitable
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from reviewer.bench.solvers.code_blocks import extract_code
from reviewer.bench.solvers.server import SEED, TEMPERATURE, Server, ServerFault
from reviewer.bench.solvers.solver import Settings, Work
from reviewer.bench.task import Task
from reviewer.errors import ReviewerError
from reviewer.prose import code

_Result = TypeVar("_Result")
_LOOKUP_SECONDS = 30
_NOT_THE_PROMPTS_FAULT = (401, 402, 403, 404, 429, 502, 503)
ONE_FILE_ONLY = "A task with several solution files cannot be answered in one code block. Use an agent."


def connect(url: str | None, api: str | None) -> Server:
    if not (find_spec("ollama") and find_spec("openai")):
        raise ReviewerError("--model needs its clients. Run `pip install 'premerge-reviewer[bench]'`.")
    url = _checked(url) if url else None
    if api == "openai" or (not api and url and url.endswith("/v1")):
        from reviewer.bench.solvers.openai_server import OpenAIServer

        if not url:
            raise ReviewerError("--api openai needs the server's address. Add --url.")
        server = OpenAIServer(url if urlsplit(url).path else f"{url}/v1")
        # Ollama's /v1 cuts a long prompt without a word, and only its own API can forbid that.
        if not _look_up(server, server.is_ollama(), _LOOKUP_SECONDS):
            return server
    from reviewer.bench.solvers.ollama_server import OllamaServer

    return OllamaServer(url and url.removesuffix("/v1"))


class Model:
    def __init__(self, server: Server, name: str, max_tokens: int, seconds: float) -> None:
        self._server, self._max_tokens, self._seconds = server, max_tokens, seconds
        self.entry = name
        self.version = _look_up(server, server.version_of(name), _LOOKUP_SECONDS)
        self.settings: Settings = {"api": server.api, "max_tokens": max_tokens, "timeout": seconds}

    def warm_up(self) -> None:
        self._greet()
        self.settings |= {"temperature": TEMPERATURE, "seed": SEED}
        self.settings |= _look_up(self._server, self._server.settings_of(self.entry), _LOOKUP_SECONDS)

    def solve(self, task: Task, folder: Path) -> Work:
        if len(task.solution_files) != 1:
            return Work(status="error", reason=ONE_FILE_ONLY, skipped=True)
        prompt = _prompt(task, folder)
        started = time.monotonic()
        try:
            reply = _within(self._seconds, self._server.chat(self.entry, prompt, self._max_tokens))
        except TimeoutError:
            waited = time.monotonic() - started
            # A server that has frozen is down, which is not the model's failure.
            _look_up(self._server, self._server.version_of(self.entry), _LOOKUP_SECONDS)
            return Work("", "timeout", f"No answer in {self._seconds:,g} s.", waited)
        except ServerFault as fault:
            if fault.http_status in _NOT_THE_PROMPTS_FAULT:
                raise _unusable(self._server, fault) from None
            # Only a server that still answers has failed at this one task.
            self._greet()
            return Work(status="error", reason=f"The server failed: {code(str(fault))}.")
        seconds = time.monotonic() - started
        speed = reply.tokens_per_second or (reply.tokens / seconds if reply.tokens and seconds else None)
        work = Work(reply.text, seconds=seconds, tokens_per_second=speed)
        solution = extract_code(reply.text, task.language, reply.cut_off)
        if solution is None and reply.cut_off:
            limit = "the context's end" if 0 < (reply.tokens or 0) < self._max_tokens else "--max-tokens"
            return work._replace(status="truncated", reason=f"The answer reached {limit}.")
        if solution is None:
            return work._replace(
                status="extract-error", reason=f"The answer has no {task.language} code block."
            )
        file = folder / task.solution_files[0]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(solution.encode())
        return work

    def _greet(self) -> None:
        # Loading a large model can take longer than an answer may.
        _look_up(self._server, self._server.chat(self.entry, "Hello", 1), max(self._seconds, 300))


def _prompt(task: Task, folder: Path) -> str:
    name = task.solution_files[0]
    parts = [task.prompt.strip()]
    if (folder / name).is_file():
        start = (folder / name).read_text(encoding="utf-8-sig", errors="replace")
        fence = max(["``", *re.findall("`+", start)], key=len) + "`"
        parts.append(f"This is {name} now:\n\n{fence}{task.language}\n{start.rstrip()}\n{fence}")
    return "\n\n".join([*parts, f"Answer with the whole of {name} in one {task.language} code block."])


def _checked(url: str) -> str:
    url = (url if "://" in url else f"http://{url}").rstrip("/")
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return url
    except ValueError:
        pass
    raise ReviewerError("--url is no HTTP address. Write it as `http://localhost:11434`.")


def _within(seconds: float, call: Awaitable[_Result]) -> _Result:
    # A socket's timeout would never end an answer that trickles.
    return asyncio.run(asyncio.wait_for(call, seconds))


def _look_up(server: Server, call: Awaitable[_Result], seconds: float) -> _Result:
    try:
        return _within(seconds, call)
    except TimeoutError:
        raise _unusable(server, ServerFault(f"no answer in {seconds:,g} s")) from None
    except ServerFault as fault:
        raise _unusable(server, fault) from None


def _unusable(server: Server, fault: ServerFault) -> ReviewerError:
    busy = fault.http_status == 429 or (fault.http_status or 0) >= 500
    remedy = "See the server's log, or wait." if busy else server.remedy
    if fault.http_status in (400, 422):
        remedy = "Choose a chat model that takes a temperature, a seed and a token cap."
    return ReviewerError(
        f"The model server cannot be used: {code(str(fault))}. {remedy} The same command then resumes."
    )
