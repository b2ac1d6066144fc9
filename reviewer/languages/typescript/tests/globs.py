"""Globs as jest, vitest and node write them, with braces and groups such as `?(c|m)`."""

import re

_TOKEN = re.compile(r"\*\*/|\*\*|[?*+@!]?\(|\[[^\]]+\]|.")
_PLAIN = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
# How each kind of group opens and closes.
_GROUPS = {
    "{": ("(?:", ")"),
    "(": ("(?:", ")"),
    "@(": ("(?:", ")"),
    "?(": ("(?:", ")?"),
    "*(": ("(?:", ")*"),
    "+(": ("(?:", ")+"),
    "!(": ("(?!", ")[^/]*"),
}


def glob_as_regex(glob: str) -> str:
    pieces = []
    closers = []
    for token in _TOKEN.findall(glob):
        if token in _GROUPS:
            opener, closer = _GROUPS[token]
            pieces.append(opener)
            closers.append(closer)
        elif closers and token in ")}":
            pieces.append(closers.pop())
        elif closers and token in ",|":
            pieces.append("|")
        elif token.startswith("[") and token.endswith("]"):
            pieces.append(token.replace("[!", "[^"))
        else:
            pieces.append(_PLAIN.get(token) or re.escape(token))
    return "".join(pieces + closers[::-1])
