"""Sentences that hold other people's text.

Every message is our own words with that text in code spans. The renderers rely on it: they
escape whatever stands outside a span, and show a span's content as it is.
"""

import re
from collections.abc import Iterator, Sequence

MAX_SPAN = 300
_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")


def visible(text: str) -> str:
    """Spell out line breaks, terminal escapes and invisible characters."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def code(text: str, limit: int = MAX_SPAN) -> str:
    """Wrap text in a Markdown code span that nothing inside it can close."""
    # GitHub's parser gives up on a fence of 80 backticks.
    text = re.sub(r"`{20,}", "`…`", shorten(visible(text[: limit + 1]), limit)) or " "
    fence = "`" * (max(map(len, re.findall(r"`+", text)), default=0) + 1)
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def spans(sentence: str) -> Iterator[tuple[str, bool]]:
    """Split a sentence into (text, is_code) runs."""
    position = 0
    for match in _SPAN.finditer(sentence):
        if match.start() > position:
            yield sentence[position : match.start()], False
        inner = match[2]
        padded = inner.strip() and inner[0] == inner[-1] == " "
        yield (inner[1:-1] if padded else inner), True
        position = match.end()
    if position < len(sentence):
        yield sentence[position:], False


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def signed(number: int) -> str:
    return f"{number:+,}".replace("-", "−") if number else "0"


def listing(words: Sequence[str], limit: int = 3) -> str:
    """Join as "a, b and c", or "a, b, c and 4 more"."""
    shown = [*words[:limit], f"{len(words) - limit:,} more"] if len(words) > limit else list(words)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
