"""The web server: check the signature, store the job, answer."""

import asyncio
import hashlib
import hmac
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from tempfile import SpooledTemporaryFile

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from github_app import jobs
from github_app.deliveries import BadPayload, jobs_for
from github_app.monitoring import DELIVERIES, about, log

MAX_BODY_BYTES = 25 * 2**20
_IN_MEMORY_BYTES = 2**20
# GitHub waits ten.
_STORING_SECONDS = 8
_DELIVERY_ID = re.compile(r"[\w.-]{1,100}", re.ASCII)


def web_app(is_healthy: Callable[[], bool], secret: str | None) -> Starlette:
    """Without a secret it takes no deliveries."""

    async def health(request: Request) -> Response:
        return PlainTextResponse("ok") if is_healthy() else PlainTextResponse("No database.", 503)

    async def metrics(request: Request) -> Response:
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    routes = [Route("/healthz", health), Route("/metrics", metrics)]
    if secret:
        routes.append(Route("/webhook", _Webhook(secret).receive, methods=["POST"]))
    return Starlette(routes=routes)


class _Webhook:
    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()
        # SQLite's writers would otherwise wait for each other by sleeping.
        self._storing = ThreadPoolExecutor(1)

    async def receive(self, request: Request) -> Response:
        event, delivery = (
            request.headers.get("x-github-event", ""),
            request.headers.get("x-github-delivery", ""),
        )
        delivery = delivery if _DELIVERY_ID.fullmatch(delivery) else ""
        with about(delivery or "-"):
            try:
                status, text = await self._take(event, delivery, await self._signed_body(request))
            except HTTPException as refusal:
                status, text = refusal.status_code, refusal.detail
            except ClientDisconnect:
                status, text = 400, "The sender hung up."
            DELIVERIES.labels(status).inc()
            log.info("%.40s: %d %s", event, status, text)
        return PlainTextResponse(text, status)

    async def _signed_body(self, request: Request) -> bytes:
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            raise _too_large()
        if not (claimed := request.headers.get("x-hub-signature-256")):
            raise _unsigned()
        signature = hmac.new(self._secret, digestmod="sha256")
        # Until the signature is known to be right, a body may not take up memory.
        with SpooledTemporaryFile(_IN_MEMORY_BYTES) as body:
            async for chunk in request.stream():
                if body.tell() + len(chunk) > MAX_BODY_BYTES:
                    raise _too_large()
                signature.update(chunk)
                body.write(chunk)
            if not hmac.compare_digest(claimed.encode(), f"sha256={signature.hexdigest()}".encode()):
                raise _unsigned()
            body.seek(0)
            return body.read()

    async def _take(self, event: str, delivery: str, body: bytes) -> tuple[int, str]:
        try:
            asked = jobs_for(event, delivery or hashlib.sha256(body).hexdigest(), body)
        except BadPayload as error:
            return 400, f"This is not a delivery in JSON: {error}."
        if not asked:
            return 200, "Nothing to do."
        try:
            stored = asyncio.get_running_loop().run_in_executor(self._storing, jobs.store, asked)
            await asyncio.wait_for(stored, _STORING_SECONDS)
        except Exception:
            log.exception("Storing failed")
            return 503, "The job could not be stored. The App will catch up on it."
        return 202, "Stored."


def _too_large() -> HTTPException:
    return HTTPException(413, "A delivery is at most 25 MB.")


def _unsigned() -> HTTPException:
    return HTTPException(401, "The signature is missing or wrong. Check the App's webhook secret.")
