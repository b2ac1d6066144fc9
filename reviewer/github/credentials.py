"""A token for git that appears in no URL, argument or file."""

from base64 import b64encode
from collections.abc import Mapping

from reviewer.github.location import Location


def git_environ(location: Location, token: str, environ: Mapping[str, str]) -> dict[str, str]:
    """For `Repository.fetch_environ`. The token goes to that GitHub alone, and `environ` still counts."""
    key = f"http.{location.web_url.removesuffix(location.full_name)}.extraheader"
    login = b64encode(f"x-access-token:{token}".encode()).decode()
    # The empty value drops the header that actions/checkout stored: GitHub refuses a request with two.
    values = ("", f"Authorization: Basic {login}")
    taken = int(environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(taken + len(values))}
    for number, value in enumerate(values, taken):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables
