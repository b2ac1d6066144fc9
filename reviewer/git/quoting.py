"""Paths as git stores and prints them, as text."""

import codecs
import re

_QUOTED = re.compile(rb'"(?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*"')


def printable(name: bytes) -> str:
    """With bytes that are not UTF-8 spelled out. Paths are looked up by this, so all readers must use it."""
    return name.decode(errors="backslashreplace")


def unquoted(name: bytes) -> str:
    if _QUOTED.fullmatch(name):
        name = codecs.escape_decode(name[1:-1])[0]
    return printable(name)
