"""Ollama's own API."""

from typing import Any, TypeVar

import httpx
import msgspec
import ollama
from msgspec import Struct

from reviewer.bench.solvers.server import SEED, TEMPERATURE, Reply, ServerFault, with_thinking
from reviewer.bench.solvers.solver import Settings
from reviewer.errors import ReviewerError
from reviewer.prose import code, listing

_Answer = TypeVar("_Answer")


class _Model(Struct):
    name: str
    digest: str | None = None
    context_length: int | None = None


class _Models(Struct):
    models: list[_Model]

    def named(self, name: str) -> _Model | None:
        spellings = (name.lower(), f"{name.lower()}:latest")
        return next((model for model in self.models if model.name.lower() in spellings), None)


class _Message(Struct):
    content: str = ""
    thinking: str = ""


class _Chat(Struct):
    message: _Message
    done: bool = True
    done_reason: str | None = None
    eval_count: int | None = None
    eval_duration: int | None = None


class _Client(ollama.AsyncClient):
    """`chat` of the base class cannot send `truncate`, without which a long prompt is silently cut."""

    async def call(self, method: str, path: str, shape: type[_Answer], body: Any = None) -> _Answer:
        try:
            response = await self._request_raw(method, path, json=body)  # type: ignore[no-untyped-call]
            return msgspec.json.decode(response.content, type=shape)
        except ollama.ResponseError as error:
            raise ServerFault(str(error.error), error.status_code) from None
        except ConnectionError:
            raise ServerFault("no connection") from None
        except (httpx.HTTPError, ValueError, msgspec.DecodeError) as error:
            raise ServerFault(str(error) or type(error).__name__) from None


class OllamaServer:
    api = "ollama"
    remedy = (
        "Start it with `ollama serve`, or give its address with --url. "
        "For an OpenAI-compatible server, add --api openai."
    )

    def __init__(self, url: str | None) -> None:
        self._url = url

    async def version_of(self, model: str) -> str | None:
        installed = await self._call("GET", "/api/tags", _Models)
        if found := installed.named(model):
            return found.digest
        others = listing([code(other.name) for other in installed.models], 8) or "none"
        raise ReviewerError(
            f"Ollama has no model {code(model)} (it has {others}). Run {code('ollama pull ' + model)}."
        )

    async def settings_of(self, model: str) -> Settings:
        loaded = (await self._call("GET", "/api/ps", _Models)).named(model)
        return {"context_length": loaded.context_length} if loaded and loaded.context_length else {}

    async def chat(self, model: str, prompt: str, max_tokens: int) -> Reply:
        request = {
            "model": model,
            "messages": [{"role": "user", "content": prompt}],
            "options": {"temperature": TEMPERATURE, "seed": SEED, "num_predict": max_tokens},
            "stream": False,
            "truncate": False,
            # Else a long answer pushes the prompt's start out of the context.
            "shift": False,
        }
        try:
            chat = await self._call("POST", "/api/chat", _Chat, request)
        except ServerFault as fault:
            if "context length" in str(fault):
                raise ServerFault(f"{fault}; raise OLLAMA_CONTEXT_LENGTH", fault.http_status) from None
            raise
        speed = chat.eval_count / chat.eval_duration * 1e9 if chat.eval_count and chat.eval_duration else None
        cut_off = chat.done_reason == "length" or not chat.done
        return Reply(
            with_thinking(chat.message.thinking, chat.message.content), cut_off, chat.eval_count, speed
        )

    async def _call(self, method: str, path: str, shape: type[_Answer], body: Any = None) -> _Answer:
        try:
            client = _Client(self._url)
        except (ValueError, httpx.InvalidURL) as error:
            raise ServerFault(f"bad address: {error}") from None
        async with client:
            return await client.call(method, path, shape, body)
