"""A model on loopback that follows a script, in the API of whichever coding agent asks."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit

KEY = "made-up-key"


class Run(NamedTuple):
    """A call of the agent's shell tool."""

    command: str


class Say(NamedTuple):
    """A last word, after which the agent tries to stop."""

    text: str


class ScriptedModel:
    """Each request takes the next step of `script`, and its messages are added to `conversations`."""

    def __init__(self):
        self.script = []
        self.conversations = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.model = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def news(self, number):
        """What the agent added to the conversation for that request, as text."""
        before = self.conversations[number - 1] if number else []
        added = self.conversations[number][len(before) :]
        return json.dumps(added, ensure_ascii=False)

    def events_for(self, path, request):
        if path == "/v1/messages":
            step = self._next_step(request["messages"])
            return _anthropic_events(step, len(self.conversations))
        if path.endswith(":streamGenerateContent"):
            step = self._next_step(request["contents"])
            return _gemini_events(step)
        return None

    def _next_step(self, messages):
        self.conversations.append(messages)
        return self.script.pop(0) if self.script else Say("The script is over.")


def _anthropic_events(step, number):
    if isinstance(step, Run):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": "Bash", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": step.command})}
        ending = "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": step.text}
        ending = "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": ending}, "usage": usage},
        {"type": "message_stop"},
    ]


def _gemini_events(step):
    if isinstance(step, Run):
        part = {"functionCall": {"name": "run_shell_command", "args": {"command": step.command}}}
    else:
        part = {"text": step.text}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    return [{"candidates": [candidate], "usageMetadata": usage}]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        events = self.server.model.events_for(urlsplit(self.path).path, json.loads(body))
        if events is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        pass
