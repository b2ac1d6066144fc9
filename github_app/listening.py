"""Serving a web app on a port."""

import socket

import uvicorn
from starlette.applications import Starlette

from reviewer.errors import ReviewerError

_SHUTDOWN_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ReviewerError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port or --host."
        ) from None


def web_server(app: Starlette) -> uvicorn.Server:
    config = uvicorn.Config(app, log_config=None, lifespan="off", timeout_graceful_shutdown=_SHUTDOWN_SECONDS)
    return uvicorn.Server(config)
