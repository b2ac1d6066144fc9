"""What each check looks for, for someone who has just met its name."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from reviewer.model.check_names import CHECK_NAMES
from reviewer.report.terminal import bold, wrapped


class Explanation(Struct, frozen=True, forbid_unknown_fields=True):
    finds: str
    example: str
    quiet_on: str
    # What an agent can do about a finding. Without it, the finding is a matter for a person.
    remedy: str | None = None


@cache
def explanations() -> dict[str, Explanation]:
    written = Path(__file__).with_name("explanations.toml").read_bytes()
    return msgspec.toml.decode(written, type=dict[str, Explanation])


def render_all() -> str:
    lines = []
    for name in sorted(CHECK_NAMES):
        lines += [bold(name), wrapped(explanations()[name].finds, "  ")]
    return "\n".join(lines) + "\n"


def render_one(name: str) -> str:
    explanation = explanations()[name]
    lines = [
        bold(name),
        wrapped(explanation.finds),
        "",
        "Example:",
        *(f"    {line}".rstrip() for line in explanation.example.splitlines()),
        "",
        wrapped(f"It stays quiet on {explanation.quiet_on}"),
        "",
        "To turn it down, put one of these in reviewer.toml, under [checks]:",
        f'    {name} = "low"',
        f'    {name} = {{ "legacy/**" = "off" }}',
        "To pass over one finding, put a comment on its line or the line above:",
        f"    # reviewer: ignore[{name}]",
    ]
    return "\n".join(lines) + "\n"
