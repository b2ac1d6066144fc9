"""Ollama's own API."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx
import ollama

from reviewer.bench.solvers.server import SEED, TEMPERATURE, Reply, ServerFault, with_thinking
from reviewer.bench.solvers.solver import Settings
from reviewer.errors import ReviewerError
from reviewer.prose import code, listing

# Else a long prompt is silently cut, and a long answer pushes the prompt's start out of the context.
_KEEP_WHOLE_PROMPT = {"truncate": False, "shift": False}


class OllamaServer:
    api = "ollama"
    remedy = (
        "Start it with `ollama serve`, or give its address with --url. "
        "For an OpenAI-compatible server, add --api openai."
    )

    def __init__(self, url: str | None) -> None:
        self._url = url

    async def version_of(self, model: str) -> str | None:
        async with self._client() as client:
            installed = (await client.list()).models
        for candidate in installed:
            if _is_same_model(candidate.model, model):
                return candidate.digest
        others = listing([code(str(other.model)) for other in installed], 8) or "none"
        raise ReviewerError(
            f"Ollama has no model {code(model)} (it has {others}). Run {code('ollama pull ' + model)}."
        )

    async def settings_of(self, model: str) -> Settings:
        async with self._client() as client:
            loaded = (await client.ps()).models
        for candidate in loaded:
            if _is_same_model(candidate.model, model) and candidate.context_length:
                return {"context_length": candidate.context_length}
        return {}

    async def chat(self, model: str, prompt: str, max_tokens: int) -> Reply:
        messages = [{"role": "user", "content": prompt}]
        options = {"temperature": TEMPERATURE, "seed": SEED, "num_predict": max_tokens}
        async with self._client() as client:
            chat = await client.chat(model, messages, options=options)
        speed = None
        if chat.eval_count and chat.eval_duration:
            speed = chat.eval_count / chat.eval_duration * 1e9
        cut_off = chat.done_reason == "length" or chat.done is False
        text = with_thinking(chat.message.thinking, chat.message.content)
        return Reply(text, cut_off, chat.eval_count, speed)

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[ollama.AsyncClient]:
        try:
            # `auth` is httpx's hook for replacing a request before it is sent.
            client = ollama.AsyncClient(self._url, auth=_keep_whole_prompt)
        except (ValueError, httpx.InvalidURL) as error:
            raise ServerFault(f"bad address: {error}") from None
        try:
            async with client:
                yield client
        except ollama.ResponseError as error:
            cause = str(error.error)
            # Newer versions pass on llama-server's words.
            if "context length" in cause or "context size" in cause:
                cause += "; raise OLLAMA_CONTEXT_LENGTH"
            raise ServerFault(cause, error.status_code) from None
        except ConnectionError:
            raise ServerFault("no connection") from None
        except httpx.HTTPError as error:
            raise ServerFault(str(error) or type(error).__name__) from None
        except (ValueError, TypeError):
            raise ServerFault("a malformed answer") from None


def _is_same_model(listed: str | None, wanted: str) -> bool:
    return listed is not None and listed.lower() in (wanted.lower(), f"{wanted.lower()}:latest")


def _keep_whole_prompt(request: httpx.Request) -> httpx.Request:
    """Add to a chat request the options for which the client's `chat` has no parameter."""
    if not request.url.path.endswith("/api/chat"):
        return request
    body = json.loads(request.content) | _KEEP_WHOLE_PROMPT
    headers = request.headers.copy()
    del headers["Content-Length"]
    return httpx.Request("POST", request.url, headers=headers, json=body, extensions=request.extensions)
