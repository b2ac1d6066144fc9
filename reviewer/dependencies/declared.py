"""What one manifest or lock file says, in any ecosystem."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
_ADDRESS = re.compile(r"(?:[\w+]+://)?(?:[^/]*@)?([\w.-]+)(?::\d+(?=/|$))?[:/]?([^?#@\s]*)")


class Unreadable(Exception):
    """The file does not parse."""


class Package(NamedTuple):
    name: str
    # The first number of the lowest version that is allowed, if there is one.
    major: int | None
    is_for_development: bool


@dataclass
class Declared:
    # By a name that is the same however it is spelled, and differs between ecosystems.
    packages: dict[str, Package] = field(default_factory=dict)
    # The version that is forced on each package.
    overrides: dict[str, str] = field(default_factory=dict)
    # Hosts, and repositories as `host/owner/name`.
    sources: set[str] = field(default_factory=set)
    # The projects of this repository that it names, keyed as `packages` is.
    local: set[str] = field(default_factory=set)

    # The packages that it lists only because others need them.
    indirect: dict[str, Package] = field(default_factory=dict)

    def add_source(self, address: str) -> None:
        """Keep an address without its password, and without the revision, which changes all the time."""
        match = _ADDRESS.match(address)
        if match is None or address.startswith(("file:", ".", "/")):
            return
        host = match[1].lower().removeprefix("codeload.")
        if host in _FORGES:
            repository = "/".join(match[2].split("/")[:2]).removesuffix(".git")
            self.sources.add(f"{host}/{repository}")
        else:
            self.sources.add(host)
