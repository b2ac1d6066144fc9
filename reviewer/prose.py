"""Sentences that hold other people's text.

Every message is our own words with that text in code spans. The renderers rely on it: they
escape whatever stands outside a span, and show a span's content as it is.
"""

import re
from collections.abc import Iterator, Sequence

MAX_SPAN = 300
_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
# Controls, line breaks, surrogates, and what Unicode calls default ignorable.
_UNSEEN = (
    r"\x00-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2028-\u202e"
    r"\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\ufffe\uffff"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_SEEN_PAST_ASCII = rf"[^\s -~{_UNSEEN}]"
_SELECTOR = r"[\ufe00-\ufe0f\U000e0100-\U000e01ef]"
# Emoji and many scripts are drawn with these, so here they hide nothing.
_SHAPING = (
    rf"(?<={_SEEN_PAST_ASCII}){_SELECTOR}?[\u200c\u200d](?={_SEEN_PAST_ASCII})",
    rf"(?<={_SEEN_PAST_ASCII}){_SELECTOR}",
    # A keycap, and the flag of a part of Britain.
    r"\ufe0f(?=\u20e3)",
    r"\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f",
)
_SHAPING_OR_UNSEEN = rf"(?P<shaping>{'|'.join(_SHAPING)})|[{_UNSEEN}]"


def visible(text: str) -> str:
    """Spell out whatever hides or reorders text: line breaks, terminal escapes and invisible characters."""
    if text.isascii() and text.isprintable():
        return text
    return re.sub(_SHAPING_OR_UNSEEN, lambda match: match["shaping"] or ascii(match[0])[1:-1], text)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def code(text: str, limit: int = MAX_SPAN) -> str:
    """Wrap text in a Markdown code span that nothing inside it can close."""
    # GitHub's parser gives up on a fence of 80 backticks.
    text = re.sub(r"`{20,}", "`…`", shorten(visible(text[: limit + 1]), limit)) or " "
    fence = "`" * (max(map(len, re.findall(r"`+", text)), default=0) + 1)
    padding = " " if text.strip(" ") and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def spans(sentence: str) -> Iterator[tuple[str, bool]]:
    """Split a sentence into (text, is_code) runs."""
    position = 0
    for match in _SPAN.finditer(sentence):
        if match.start() > position:
            yield sentence[position : match.start()], False
        inner = match[2]
        padded = inner.strip(" ") and inner[0] == inner[-1] == " "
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
