"""`reviewer app`"""

import logging
import os
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec

import click

from reviewer.errors import ReviewerError
from reviewer.prose import visible

_EXTRA = ("dbos", "prometheus_client", "starlette", "uvicorn")
_PORT = click.IntRange(0, 65535)
_host = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")


@click.group("app")
def command() -> None:
    """Run the GitHub App, which reviews every repository that it is installed on.

    \b
    Example:
      reviewer app setup --url https://reviewer.example.com --org my-org
      reviewer app serve
    """


@command.command()
@click.option("--url", required=True, help="The address at which GitHub can reach `reviewer app serve`.")
@click.option("--org", help="The organisation that will own the App.  [default: your own account]")
@click.option("--name", help="The App's name, which no other may have.  [default: ORG-reviewer]")
@click.option("--port", type=_PORT, default=0, help="For the page on 127.0.0.1.  [default: a free one]")
def setup(url: str, org: str | None, name: str | None, port: int) -> None:
    """Register the App on GitHub, and store its key and secret in REVIEWER_APP_DATA.

    \b
    Example:
      reviewer app setup --url https://reviewer.example.com --org my-org
    """
    _require_extra()
    from github_app.config import data_folder, github_server
    from github_app.registration import register

    data = data_folder(os.environ)
    page = register(
        github_server(os.environ),
        data,
        url=url,
        name=name or f"{org or 'my'}-reviewer",
        organization=org,
        port=port,
        show=lambda address: click.echo(f"Open this in a browser that is signed in to GitHub:\n  {address}"),
    )
    click.echo(
        visible(f"The key and the secret are in {data}. Start `reviewer app serve`, then install the App:")
    )
    click.echo(visible(f"  {page}"))


@command.command()
@_host
@click.option("--port", type=_PORT, default=8000, show_default=True, help="The port to listen on.")
@click.option("--no-worker", is_flag=True, help="Only store jobs, for `reviewer app worker` to run.")
def serve(host: str, port: int, no_worker: bool) -> None:
    """Take GitHub's deliveries on POST /webhook, and review.

    \b
    Example:
      reviewer app serve --port 8000
    """
    _run(host, port, takes_deliveries=True, works=not no_worker)


@command.command()
@_host
@click.option("--port", type=_PORT, help="Serve /healthz and /metrics here.")
def worker(host: str, port: int | None) -> None:
    """Review, and take no deliveries.

    \b
    Example:
      REVIEWER_APP_DATABASE_URL=postgresql://reviewer@db/reviewer reviewer app worker
    """
    _run(host, port, takes_deliveries=False, works=True)


def _run(host: str, port: int | None, *, takes_deliveries: bool, works: bool) -> None:
    _require_extra()
    from github_app.config import read_config
    from github_app.listening import listen, web_server
    from github_app.monitoring import start_logging
    from github_app.server import web_app
    from github_app.service import Service

    config = read_config(os.environ, needs_secret=takes_deliveries)
    listener = None if port is None else listen(host, port)
    start_logging()
    with suppress(KeyboardInterrupt):
        service = Service(config, works=works, catches_up=takes_deliveries)
        if listener:
            secret = config.secret if takes_deliveries else None
            web_server(web_app(lambda: service.heartbeat.is_steady, secret)).run([listener])
        else:
            threading.Event().wait()
    # Python would wait for the jobs that are running. They are stored, and go on after the next start.
    logging.shutdown()
    os._exit(0)


def _require_extra() -> None:
    if sys.platform == "win32":
        raise ReviewerError("The App needs Linux or macOS. On Windows, run it under WSL or in a container.")
    if not all(map(find_spec, _EXTRA)):
        raise ReviewerError("The App needs more packages. Install them: pip install 'premerge-reviewer[app]'")
