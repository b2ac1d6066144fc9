"""Recognising a file that says a program wrote it."""

import re

# The file must say this of itself: prose about other generated things, wrapped anywhere, is no header.
_GENERATED_HEADER = re.compile(
    rb"^(\xef\xbb\xbf)?[ \t]*((#|//|/\*|\*|\"{3}|'{3})[^\w\n]*|(?=(?-i:[A-Z@])))"
    rb"((warning|note|do not edit)\W+)?(@generated\b|(this (\w+ ){0,2}(is|was|has been) (an? )?|code |file )?"
    rb"(auto-?generated|(automatically|auto) generated|generated (by|from|automatically|code|file)"
    rb"|(?<=code )generated .*do not edit)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_COMMENT_BLOCK = re.compile(
    rb"(\xef\xbb\xbf)?(\s*(#.*|//.*|/\*(?s:.*?)(\*/|\Z)|(?P<quotes>\"{3}|'{3})(?s:.*?)((?P=quotes)|\Z)))*"
)


def has_generated_header(source: bytes) -> bool:
    """Whether the comments that open a file say that it is generated."""
    header = _COMMENT_BLOCK.match(source[:1000])
    return bool(header and _GENERATED_HEADER.search(header[0]))
