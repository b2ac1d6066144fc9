"""The App's settings: the environment first, then what `reviewer app setup` stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import click
import msgspec
from msgspec import Struct

from reviewer.errors import ReviewerError
from reviewer.github.app import can_sign
from reviewer.github.location import Server, find_server
from reviewer.prose import code

KEY_FILE, IDENTITY_FILE = "app.pem", "app.json"
_MIB = 2**20


class Identity(Struct, frozen=True, kw_only=True):
    version: Literal[1] = 1
    id: int | None = None
    secret: str = ""


@dataclass(frozen=True, kw_only=True)
class Config:
    app_id: int
    key: str = field(repr=False)
    secret: str = field(repr=False)
    database_url: str = field(repr=False)
    data: Path
    server: Server
    jobs: int
    review_seconds: int
    review_bytes: int
    mirror_bytes: int


def data_folder(environ: Mapping[str, str]) -> Path:
    return Path(
        environ.get("REVIEWER_APP_DATA") or click.get_app_dir("reviewer-app", force_posix=True)
    ).absolute()


def github_server(environ: Mapping[str, str]) -> Server:
    if server := find_server(environ):
        return server
    raise ReviewerError("GITHUB_API_URL or GITHUB_SERVER_URL is no web address. Start it with https://.")


def read_config(environ: Mapping[str, str], *, needs_secret: bool) -> Config:
    data = data_folder(environ)
    stored = _stored_identity(data / IDENTITY_FILE)
    secret = environ.get("REVIEWER_APP_SECRET", "").strip() or stored.secret
    if needs_secret and not secret:
        raise ReviewerError(
            "There is no webhook secret, so anyone could send deliveries. "
            "Set REVIEWER_APP_SECRET, or run `reviewer app setup`."
        )
    app_id = _number(environ, "REVIEWER_APP_ID", stored.id or 0)
    if not app_id:
        raise ReviewerError("There is no App id. Set REVIEWER_APP_ID, or run `reviewer app setup`.")
    return Config(
        app_id=app_id,
        key=_key(Path(environ.get("REVIEWER_APP_KEY_FILE") or data / KEY_FILE)),
        secret=secret,
        database_url=_database_url(environ.get("REVIEWER_APP_DATABASE_URL", "").strip(), data),
        data=data,
        server=github_server(environ),
        jobs=_number(environ, "REVIEWER_APP_JOBS", 4),
        review_seconds=_number(environ, "REVIEWER_APP_TIMEOUT", 300),
        review_bytes=_number(environ, "REVIEWER_APP_MEMORY_MB", 1024) * _MIB,
        mirror_bytes=_number(environ, "REVIEWER_APP_DISK_MB", 20_480) * _MIB,
    )


def _stored_identity(path: Path) -> Identity:
    try:
        return (
            msgspec.json.decode(path.read_text("utf-8-sig"), type=Identity) if path.exists() else Identity()
        )
    except (ValueError, msgspec.DecodeError) as error:
        raise ReviewerError(
            f"{code(str(path))} cannot be read ({error}). Restore it, or delete it and set "
            "REVIEWER_APP_ID and REVIEWER_APP_SECRET."
        ) from None


def _number(environ: Mapping[str, str], name: str, default: int) -> int:
    text = environ.get(name, "").strip()
    if text and not (text.isdecimal() and 0 < int(text[:12]) < 10**11):
        raise ReviewerError(f"{name} is {code(text, 40)}. Set it to a whole number above 0.")
    return int(text or default)


def _key(path: Path) -> str:
    remedy = "Set REVIEWER_APP_KEY_FILE to the .pem file that GitHub gave, or run `reviewer app setup`."
    if not path.is_file():
        raise ReviewerError(f"The App's key {code(str(path))} is not a file. {remedy}")
    key = path.read_text("utf-8-sig", errors="replace")
    if not can_sign(key):
        raise ReviewerError(f"{code(str(path))} holds no private key in PEM form, as UTF-8 text. {remedy}")
    return key


def _database_url(given: str, data: Path) -> str:
    scheme, _, rest = given.partition("://")
    if not given:
        return f"sqlite:///{data / 'jobs.sqlite'}"
    if scheme.partition("+")[0] in ("postgres", "postgresql") and rest:
        return f"postgresql+psycopg://{rest}"
    if scheme == "sqlite" and rest.strip("/"):
        return given
    raise ReviewerError(
        "REVIEWER_APP_DATABASE_URL is no database address. "
        "Write it as postgresql://USER:PASSWORD@HOST/NAME, or unset it for SQLite."
    )
