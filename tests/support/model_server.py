"""A stand-in on loopback for Ollama and for llama.cpp's server, which can be made to fail."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

MODELS = ("small", "large")


class Answer(NamedTuple):
    text: str | None
    finish: str = "stop"
    tokens: int = 20
    prompt_tokens: int | None = None
    thinking: str = ""


class Refusal(NamedTuple):
    status: int
    message: str
    code: str | None = None
    param: str | None = None


# An answer that never ends, though bytes keep coming; and a connection that drops.
TRICKLE, HANG_UP = object(), object()


class ModelServer:
    """`script` holds the replies to the tasks, in order; a function there is called for its reply."""

    def __init__(self, api):
        self.api, self.script, self.chats, self.keys = api, [], [], set()
        self.digest, self.context_length = "abc123", 4096
        self.lists_models = True
        # Those that refuse what OpenAI's reasoning models refuse.
        self.reasoning_models = ()
        # If set, the reply to every request.
        self.broken = None
        self.closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_port}" + ("/v1" if api == "openai" else "")
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    @property
    def prompts(self):
        return [chat["messages"][0]["content"] for chat in self.chats]

    def reply_to(self, path, request):
        if self.broken is not None:
            return self.broken
        match self.api, path:
            case "ollama", "/":
                return b"Ollama is running"
            case "ollama", "/api/tags" | "/api/ps":
                facts = {"digest": self.digest, "context_length": self.context_length}
                tags = [f"{name}:latest" for name in MODELS]
                return {"models": [{"name": tag, "model": tag, **facts} for tag in tags]}
            case "ollama", "/v1/models":
                return {"data": [{"id": f"{name}:latest"} for name in MODELS]}
            case "openai", "/v1/models" if self.lists_models:
                return {"data": [{"id": name} for name in MODELS]}
            case ("ollama", "/api/chat") | ("openai", "/v1/chat/completions"):
                if request["model"] in self.reasoning_models and (refusal := _for_reasoning(request)):
                    return refusal
                self.chats.append(request)
                reply = "Hi" if self.prompts[-1] == "Hello" else self.script.pop(0)
                reply = reply() if callable(reply) else reply
                reply = Answer(reply) if isinstance(reply, str) else reply
                return self._body(reply) if isinstance(reply, Answer) else reply
        return Refusal(404, "page not found")

    def _body(self, answer):
        thinking = {"thinking" if self.api == "ollama" else "reasoning_content": answer.thinking}
        message = {"role": "assistant", "content": answer.text, **thinking}
        if self.api == "ollama":
            speed = {"eval_count": answer.tokens, "eval_duration": answer.tokens * 25_000_000}
            return {"message": message, "done": True, "done_reason": answer.finish, **speed}
        return {
            "model": MODELS[0],
            "choices": [{"message": message, "finish_reason": answer.finish}],
            "usage": {"prompt_tokens": answer.prompt_tokens, "completion_tokens": answer.tokens},
            "timings": {"predicted_per_second": 40},
        }


def _for_reasoning(request):
    if "max_tokens" in request:
        return Refusal(400, "Use 'max_completion_tokens' instead.", "unsupported_parameter", "max_tokens")
    if request.get("temperature", 1) != 1:
        return Refusal(400, "Only the default (1) value is supported.", "unsupported_value", "temperature")
    if request["max_completion_tokens"] < 16:
        return Refusal(
            400, "Could not finish the message because max_tokens or model output limit was reached."
        )
    return None


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._respond(None)

    def do_POST(self):
        self._respond(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def _respond(self, request):
        server = self.server.stand_in
        server.keys.add(self.headers["Authorization"])
        status, reply = 200, server.reply_to(self.path, request)
        if reply is HANG_UP:
            return
        if isinstance(reply, Refusal):
            error = reply.message if server.api == "ollama" else reply._asdict()
            status, reply = reply.status, {"error": error}
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            if reply is TRICKLE:
                while not server.closing.wait(0.05):
                    self.wfile.write(b" ")
            else:
                self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass
