"""Paths as git prints them."""

import codecs
import re

_QUOTED = re.compile(rb'"(?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*"')


def unquoted(name: bytes) -> str:
    if _QUOTED.fullmatch(name):
        name = codecs.escape_decode(name[1:-1])[0]
    return name.decode(errors="backslashreplace")
