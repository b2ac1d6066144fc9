"""Which repository, on which GitHub. Every review asks, for its links, so PyGithub stays out of here."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from msgspec import Struct

_GITHUB_COM = "https://github.com"
_FULL_NAME = re.compile(r"[\w-][\w.-]*/(?!\.\.?$)[\w.-]+", re.ASCII)
_SCP_FORM = re.compile(r"(?:[^/]*@)?(?P<host>[^/:@]+):(?!//)(?P<path>.+)")
# "github.com-work" is the usual kind of alias in ~/.ssh/config.
_GITHUB_COM_HOSTS = re.compile(r"(?:www\.|ssh\.)?github\.com(?:-\w+)?")
_DATA_RESIDENCY_HOSTS = re.compile(r"[a-z0-9-]+\.ghe\.com")


class Location(Struct, frozen=True, kw_only=True):
    """`web_url` is the repository's page."""

    full_name: str
    api_url: str
    web_url: str


class Server(Struct, frozen=True, kw_only=True):
    api_url: str
    web_url: str

    def repository(self, full_name: str) -> Location:
        return Location(full_name=full_name, api_url=self.api_url, web_url=f"{self.web_url}/{full_name}")


def locate(remote_url: str | None, environ: Mapping[str, str]) -> Location | None:
    """The environment first, then the remote. None when neither names a repository on a GitHub.

    The token goes to `api_url`, so a remote alone only ever leads to hosts that GitHub runs. An
    Enterprise Server has to be named in the environment: any host can call itself "github.something".
    """
    host, path = _split_remote(remote_url or "")
    remote_server = _server_run_by_github(host)
    server = find_server(environ, remote_server or _GITHUB_COM)
    if server is None:
        return None
    remote_is_github = remote_server is not None or host == urlsplit(server.web_url).hostname
    full_name = environ.get("GITHUB_REPOSITORY") or (path if remote_is_github else "")
    return server.repository(full_name) if is_full_name(full_name) else None


def find_server(environ: Mapping[str, str], default: str = _GITHUB_COM) -> Server | None:
    """None when the environment names something that is no web address."""
    api, web = environ.get("GITHUB_API_URL"), environ.get("GITHUB_SERVER_URL")
    try:
        api, web = api and _clean(api), web and _clean(web)
    except ValueError:
        return None
    web = web or (api and _server_of(api)) or default
    return Server(api_url=api or _api_of(web), web_url=web)


def is_full_name(text: str) -> bool:
    return _FULL_NAME.fullmatch(text) is not None


def _clean(url: str) -> str:
    """Without credentials, a query or a closing slash."""
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("not a web address")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path.rstrip('/')}"


def _split_remote(url: str) -> tuple[str, str]:
    if scp := _SCP_FORM.fullmatch(url):
        host, path = scp["host"].lower(), scp["path"]
    else:
        try:
            parts = urlsplit(url)
        except ValueError:
            return "", ""
        host, path = parts.hostname or "", parts.path
    return host, path.strip("/").removesuffix(".git")


def _server_run_by_github(host: str) -> str | None:
    if _GITHUB_COM_HOSTS.fullmatch(host):
        return _GITHUB_COM
    return f"https://{host}" if _DATA_RESIDENCY_HOSTS.fullmatch(host) else None


def _server_of(api_url: str) -> str:
    return _server_run_by_github(api_url.removeprefix("https://api.")) or api_url.removesuffix("/api/v3")


def _api_of(server_url: str) -> str:
    if public := _server_run_by_github(server_url.removeprefix("https://")):
        return public.replace("https://", "https://api.")
    return f"{server_url}/api/v3"
