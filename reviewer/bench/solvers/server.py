"""What the two kinds of model server have in common."""

from typing import NamedTuple, Protocol

from reviewer.bench.solvers.solver import Settings

TEMPERATURE = SEED = 0


class Reply(NamedTuple):
    text: str
    cut_off: bool
    tokens: int | None
    # By the server's own clock, which leaves out reading the prompt.
    tokens_per_second: float | None


def with_thinking(thinking: str | None, answer: str | None) -> str:
    return (f"<think>\n{thinking}\n</think>\n" if thinking else "") + (answer or "")


class ServerFault(Exception):
    """`http_status` is None when no usable answer came."""

    def __init__(self, cause: str, http_status: int | None = None, unsupported: str | None = None) -> None:
        super().__init__(cause)
        self.http_status = http_status
        # The request's parameter that the model does not take.
        self.unsupported = unsupported


class Server(Protocol):
    api: str
    remedy: str

    async def version_of(self, model: str) -> str | None:
        """Raises ReviewerError if the server has no such model."""

    async def settings_of(self, model: str) -> Settings:
        """How the server runs a model that has answered once."""

    async def chat(self, model: str, prompt: str, max_tokens: int) -> Reply: ...
