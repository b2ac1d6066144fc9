"""Turns a sentence into one line of Markdown in which nothing is markup but its code spans.

Backslashes would not do: GitHub finds mentions, references and emoji in the rendered text, where
the escapes are gone. It leaves code alone, so any word that could mean something becomes code.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from reviewer.prose import code, shorten, spans

# Room for the longest code span, yet five items full of such sentences still fit in a comment.
MAX_SENTENCE_BYTES = 1_400

_PLAIN_WORD = re.compile(r"""(?:[^\W_]|[-−–—+=%/×…,.;:!?()'"‘’“”])*""")
# An address, an emoji, a ticket such as GH-12, a commit id.
_MEANS_SOMETHING = re.compile(r"://|www\.|:[\w+-]+:|[a-z]-[0-9]|\b[0-9a-f]{7,}\b", re.IGNORECASE)
_PUNCTUATION_AROUND = re.compile(r"(\(*)(.+?)([,.;:!?)]*)")
_STARTS_A_BLOCK = re.compile(r"^([0-9]+(?=[.)](?: |$))|(?=[-+](?:[- ]|$)))")


def inline(sentence: str) -> str:
    """At most MAX_SENTENCE_BYTES and an ellipsis long; safe at the start of a line too."""
    line = ""
    # Two spans side by side would run their fences together, so they become one.
    for is_code, runs in groupby(_runs(shorten(sentence, 2 * MAX_SENTENCE_BYTES)), key=lambda run: run[1]):
        texts = [text for text, _ in runs]
        for piece in [code("".join(texts))] if is_code else texts:
            if len((line + piece).encode()) > MAX_SENTENCE_BYTES:
                return _as_paragraph(line + "…")
            line += piece
    return _as_paragraph(line)


def _as_paragraph(line: str) -> str:
    return _STARTS_A_BLOCK.sub(r"\1\\", line.strip())


def _runs(sentence: str) -> Iterator[tuple[str, bool]]:
    for text, is_code in spans(sentence):
        if is_code:
            yield text, True
            continue
        for word in re.findall(r"\s+|\S+", text):
            if word.isspace():
                yield " ", False
            elif _PLAIN_WORD.fullmatch(word) and not _MEANS_SOMETHING.search(word):
                yield word, False
            elif parts := _PUNCTUATION_AROUND.fullmatch(word):
                runs = [(parts[1], False), (parts[2], True), (parts[3], False)]
                yield from (run for run in runs if run[0])
