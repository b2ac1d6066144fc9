"""Any server with OpenAI's chat completions API."""

import os
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
import openai
from msgspec import Struct

from reviewer.bench.solvers.server import SEED, TEMPERATURE, Reply, ServerFault, with_thinking
from reviewer.bench.solvers.solver import Settings
from reviewer.errors import ReviewerError
from reviewer.prose import code, listing

_SAMPLING = {"temperature": TEMPERATURE, "seed": SEED}
# OpenAI's answer, with status 400, when a model spends its whole cap on reasoning.
_CAP_REACHED = "max_tokens or model output limit was reached"


class _Model(Struct):
    id: str
    aliases: list[str] | None = None


class _Models(Struct):
    data: list[_Model]


class _Message(Struct):
    content: str | None = None
    # llama-server's name for the thinking, and vLLM's.
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Timings(Struct):
    predicted_per_second: float | None = None


class _Completion(Struct):
    choices: list[_Choice]
    model: str = ""
    usage: _Usage | None = None
    timings: _Timings | None = None


class OpenAIServer:
    api = "openai"
    remedy = "Start the server, and check --url. If it needs a key, set OPENAI_API_KEY."

    def __init__(self, url: str) -> None:
        self._url = url
        # OpenAI's reasoning models refuse `max_tokens`, and any temperature but their own.
        self._unsupported: dict[str, set[str]] = defaultdict(set)

    async def is_ollama(self) -> bool:
        try:
            async with self._client(self._url.removesuffix("/v1")) as client:
                return await client.get("/", cast_to=bytes) == b"Ollama is running"
        except ServerFault:
            return False

    async def version_of(self, model: str) -> str | None:
        # llama-server answers to any name, from the model that it has loaded.
        try:
            async with self._client(self._url) as client:
                models = msgspec.json.decode(await client.get("/models", cast_to=bytes), type=_Models).data
            served = [name for each in models for name in (each.id, *(each.aliases or ()))]
        except ServerFault as fault:
            if fault.http_status not in (404, 405, 501):
                raise
            served = [(await self._complete(model, "Hello", 1)).model or model]
        if model not in served:
            others = listing([code(name) for name in dict.fromkeys(served)], 8) or "none"
            raise ReviewerError(
                f"The server has no model {code(model)} (it has {others}). Pass one of its names to --model."
            )
        return None

    async def settings_of(self, model: str) -> Settings:
        return dict.fromkeys(self._unsupported[model] & _SAMPLING.keys())

    async def chat(self, model: str, prompt: str, max_tokens: int) -> Reply:
        try:
            completion = await self._complete(model, prompt, max_tokens)
        except ServerFault as fault:
            if _CAP_REACHED in str(fault):
                return Reply("", True, None, None)
            if fault.unsupported not in {"max_tokens", *_SAMPLING} - self._unsupported[model]:
                raise
            self._unsupported[model].add(fault.unsupported)
            return await self.chat(model, prompt, max_tokens)
        usage, timings = completion.usage or _Usage(), completion.timings or _Timings()
        # A word takes a token at least. This catches an Ollama that a proxy hides.
        if usage.prompt_tokens and usage.prompt_tokens < (words := len(prompt.split())):
            cut = f"it cut {words:,} words of prompt to {usage.prompt_tokens:,} tokens; raise its context"
            raise ServerFault(cut, 400)
        choice = completion.choices[0]
        message = choice.message
        text = with_thinking(message.reasoning_content or message.reasoning, message.content)
        return Reply(
            text, choice.finish_reason == "length", usage.completion_tokens, timings.predicted_per_second
        )

    async def _complete(self, model: str, prompt: str, max_tokens: int) -> _Completion:
        unsupported = self._unsupported[model]
        request = {
            "model": model,
            "messages": [{"role": "user", "content": prompt}],
            **{name: value for name, value in _SAMPLING.items() if name not in unsupported},
            # The older name comes first, since Ollama ignores the newer one without a word.
            "max_completion_tokens" if "max_tokens" in unsupported else "max_tokens": max_tokens,
        }
        async with self._client(self._url) as client:
            answer = await client.post("/chat/completions", body=request, cast_to=bytes)
            completion = msgspec.json.decode(answer, type=_Completion)
        if not completion.choices:
            raise ServerFault("an answer without choices")
        return completion

    @asynccontextmanager
    async def _client(self, url: str) -> AsyncIterator[openai.AsyncOpenAI]:
        key = os.environ.get("OPENAI_API_KEY") or "none"
        try:
            async with openai.AsyncOpenAI(base_url=url, api_key=key, max_retries=0, timeout=None) as client:
                yield client
        except openai.APIStatusError as error:
            cause = error.body.get("message") if isinstance(error.body, dict) else None
            unsupported = (
                error.param if error.code in ("unsupported_parameter", "unsupported_value") else None
            )
            raise ServerFault(str(cause or error.message), error.status_code, unsupported) from None
        except openai.APIConnectionError:
            raise ServerFault("no connection") from None
        except (ValueError, msgspec.DecodeError) as error:
            raise ServerFault(str(error)) from None
