"""What a GitHub App does as itself: registering, getting tokens, and reading its deliveries."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import quote

import msgspec
from github import Auth, GithubException
from msgspec import Struct
from requests.utils import parse_header_links

from reviewer.errors import ReviewerError
from reviewer.github.connection import Connection, CredentialsRejected


class NotInstalled(ReviewerError):
    """The App was removed from the account or the repository, or is suspended there."""


class _Repository(Struct, frozen=True):
    full_name: str


class Token(Struct, frozen=True):
    """`repositories` holds the one that it is for, under the name that it had when the token was made."""

    token: str
    expires_at: datetime
    repositories: tuple[_Repository, ...] = ()


class Registration(Struct, frozen=True):
    id: int
    pem: str
    webhook_secret: str
    html_url: str


class Delivery(Struct, frozen=True):
    """One attempt. `guid` is the delivery id, which a redelivery keeps."""

    id: int
    guid: str
    event: str
    status_code: int
    delivered_at: datetime


def can_sign(key: str) -> bool:
    from jwt import PyJWTError

    try:
        Auth.AppAuth(1, key).create_jwt()
    except (PyJWTError, ValueError, TypeError, AttributeError, AssertionError):
        return False
    return True


class GitHubApp(Connection):
    def __init__(self, api_url: str, app_id: int, key: str, *, patience: float) -> None:
        super().__init__(api_url, Auth.AppAuth(app_id, key), patience=patience)

    def login(self) -> str:
        return f"{self._call('GET', '/app')[1]['slug']}[bot]"

    def token_for(self, installation: int, repository_id: int) -> Token:
        """It is good for that repository alone."""

        def create() -> Any:
            path, body = (
                f"/app/installations/{installation}/access_tokens",
                {"repository_ids": [repository_id]},
            )
            try:
                return self._api.requester.requestJsonAndCheck("POST", path, input=body)[1]
            except GithubException as error:
                if error.status in (404, 422) or (error.status == 403 and "suspended" in self.quote(error)):
                    raise NotInstalled(f"The App has no access any more ({self.quote(error)}).") from None
                raise

        return msgspec.convert(self.retrying(create), Token)

    def failed_deliveries(self, since: datetime) -> Iterator[Delivery]:
        """Newest first."""
        url: str | None = "/app/hook/deliveries?per_page=100&status=failure"
        while url:
            headers, page = self._call("GET", url)
            for delivery in msgspec.convert(page, list[Delivery]):
                if delivery.delivered_at < since:
                    return
                # An Enterprise Server may not know the filter.
                if not 200 <= delivery.status_code < 300:
                    yield delivery
            links = parse_header_links(headers.get("link", ""))
            url = next((link["url"] for link in links if link.get("rel") == "next"), None)

    def payload_of(self, delivery: Delivery) -> bytes:
        return msgspec.json.encode(
            self._call("GET", f"/app/hook/deliveries/{delivery.id}")[1]["request"]["payload"]
        )

    def _call(self, method: str, url: str) -> tuple[dict[str, Any], Any]:
        return self.retrying(lambda: self._api.requester.requestJsonAndCheck(method, url))

    def _refusal(self, error: GithubException) -> ReviewerError:
        if error.status != 401:
            return super()._refusal(error)
        return CredentialsRejected(
            f"GitHub rejects the App's key ({self.quote(error)}). "
            "Check REVIEWER_APP_ID, REVIEWER_APP_KEY_FILE and this machine's clock."
        )


class Registrar(Connection):
    """The last step of the manifest flow, before there is a key."""

    def __init__(self, api_url: str) -> None:
        super().__init__(api_url, None)

    def redeem(self, code: str) -> Registration:
        path = f"/app-manifests/{quote(code, safe='')}/conversions"
        _, answer = self.retrying(lambda: self._api.requester.requestJsonAndCheck("POST", path))
        return msgspec.convert(answer, Registration)
