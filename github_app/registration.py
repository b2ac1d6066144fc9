"""Registering the App through GitHub's manifest flow, which takes a browser."""

import json
import os
import secrets
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, urlsplit

import msgspec
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from github_app.config import IDENTITY_FILE, KEY_FILE, Identity
from github_app.deliveries import EVENTS
from github_app.listening import listen, web_server
from reviewer.errors import ReviewerError
from reviewer.github.app import Registrar, Registration
from reviewer.github.location import Server
from reviewer.prose import code
from reviewer.report.page import render_page

_PERMISSIONS = {
    **dict.fromkeys(("checks", "pull_requests"), "write"),
    **dict.fromkeys(("actions", "contents", "issues", "merge_queues", "metadata", "statuses"), "read"),
}
_PAGE = Path(__file__).parent / "templates" / "setup.html"


def register(
    server: Server,
    data: Path,
    *,
    url: str,
    name: str,
    organization: str | None,
    port: int,
    show: Callable[[str], None],
) -> str:
    """`show` is given the address to open. Returns the page on which to install the App."""
    manifest = _manifest(url, name)
    _make_ready(data)
    listener, state = listen("127.0.0.1", port), secrets.token_urlsafe()
    here = f"http://127.0.0.1:{listener.getsockname()[1]}"
    owner = f"/organizations/{quote(organization, safe='')}" if organization else ""
    installing: list[str] = []

    def form(request: Request) -> Response:
        page = render_page(
            _PAGE,
            title="Register reviewer as a GitHub App",
            manifest=manifest,
            organization=organization,
            server=server.web_url,
            key_file=str(data / KEY_FILE),
            identity_file=str(data / IDENTITY_FILE),
            action=f"{server.web_url}{owner}/settings/apps/new?state={state}",
            manifest_json=json.dumps(manifest | {"redirect_url": f"{here}/registered"}),
        )
        return HTMLResponse(page)

    def registered(request: Request) -> Response:
        if not secrets.compare_digest(request.query_params.get("state", "").encode(), state.encode()):
            return PlainTextResponse("This is not the registration that was started here.", 403)
        try:
            app = Registrar(server.api_url).redeem(request.query_params.get("code", ""))
        except ReviewerError as error:
            return PlainTextResponse(f"{error} Reload this page to try again, within an hour.", 502)
        _store(app, data)
        installing.append(f"{app.html_url}/installations/new")
        web.should_exit = True
        return RedirectResponse(installing[0])

    web = web_server(Starlette(routes=[Route(f"/start/{state}", form), Route("/registered", registered)]))
    show(f"{here}/start/{state}")
    web.run([listener])
    return installing[0]


def _manifest(url: str, name: str) -> dict[str, object]:
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).netloc:
        raise ReviewerError(
            f"{code(url)} is no web address. Give --url the one at which GitHub can reach the App."
        )
    home = url.rstrip("/").removesuffix("/webhook")
    return {
        "name": name,
        "url": home,
        "description": "Says what to read first in a pull request. It calls no model.",
        "hook_attributes": {"url": f"{home}/webhook"},
        "public": False,
        "default_permissions": _PERMISSIONS,
        # Every App gets the events of its installations, and may not ask for them.
        "default_events": [event for event in EVENTS if not event.startswith("installation")],
    }


def _make_ready(data: Path) -> None:
    """GitHub gives the key once, so whatever would stop us from storing it must show before."""
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in (KEY_FILE, IDENTITY_FILE):
        if (data / name).exists():
            raise ReviewerError(
                f"{code(str(data / name))} belongs to an App that is registered already. "
                "Move it away, or set REVIEWER_APP_DATA to another folder."
            )
    if not os.access(data, os.W_OK):
        raise ReviewerError(
            f"{code(str(data))} cannot be written to. Set REVIEWER_APP_DATA to another folder."
        )


def _store(app: Registration, data: Path) -> None:
    identity = msgspec.json.encode(Identity(id=app.id, secret=app.webhook_secret))
    for name, content in ((KEY_FILE, app.pem.encode()), (IDENTITY_FILE, identity)):
        with os.fdopen(os.open(data / name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(content)
