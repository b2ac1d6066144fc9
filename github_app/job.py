"""What a delivery asks for. Jobs are stored as JSON, so they hold no token and stay readable."""

from typing import Literal

from msgspec import Struct

Kind = Literal["pull", "group", "commit", "ask", "remove"]
# `again` reviews although nothing has changed. `asked` also comments where the App would stay silent.
Trigger = Literal["", "again", "asked"]


class Job(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A kind, and the fields that it needs.

    pull: review pull request `number` as it is now; `replaced` is the head that a push left behind.
    group: review a merge group from `base` to `commit`.
    commit: review again whatever has our check run on `commit`.
    ask: `login` wrote /review on `number`.
    remove: delete a repository's mirror, or with no repository all of the installation's.
    """

    version: Literal[1]
    kind: Kind
    installation: int
    repository_id: int = 0
    repository: str = ""
    number: int = 0
    commit: str = ""
    base: str = ""
    replaced: str = ""
    login: str = ""
    urge: Trigger = ""
    delivery: str = ""
    # How many times it was put back, and how many of those were failures and not rate limits.
    round: int = 0
    failures: int = 0
    # How many of the failures were GitHub turning a request down.
    refusals: int = 0

    @property
    def subject(self) -> str:
        """Jobs of one subject run one at a time."""
        return f"{self.kind}/{self.installation}/{self.repository_id}/{self.number or self.commit}/"

    @property
    def id(self) -> str:
        return f"{self.subject}{self.delivery}/{self.round}"
