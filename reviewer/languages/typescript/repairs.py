"""Rewrites valid TypeScript that the grammar rejects into code that it takes. Lines keep their numbers."""

import re

_TYPE_EXPORT = re.compile(rb"^export type (?=\*)", re.MULTILINE)
_VARIANCE = re.compile(rb"(?<=[<,])(\s*)(?:in out|in|out) (?=[A-Z]\w*(?:\s*[,>=]| extends ))")
_ENDS_A_TYPE = re.compile(rb"[\w\])}'\"]|(?<!=)>")


def repaired(source: bytes) -> bytes:
    source = _VARIANCE.sub(rb"\1", _TYPE_EXPORT.sub(b"export ", source))
    return b"\n".join(_with_separated_call_signatures(source.split(b"\n")))


def _with_separated_call_signatures(lines: list[bytes]) -> list[bytes]:
    """Without a semicolon before it, `<T>(x: T): T` is taken for the type arguments of the line above."""
    previous = b""
    for number, line in enumerate(lines):
        text = line.strip()
        if text.startswith(b"<") and previous and _ENDS_A_TYPE.fullmatch(previous, len(previous) - 1):
            lines[number] = b";" + line
        if text and not text.startswith((b"//", b"/*", b"*")):
            previous = text
    return lines
