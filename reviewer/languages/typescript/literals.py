"""Literals by their values, so that their spelling is free."""

import re
from collections.abc import Iterator
from contextlib import suppress

from tree_sitter import Node

from reviewer.languages.trees import text_of

_ESCAPED_QUOTE = re.compile(r"""\\(['"`])|(\\.)""", re.DOTALL)
_LINE_BREAK = re.compile(r"[ \t]*\n[ \t\n]*")


def string_value(node: Node) -> str:
    text = text_of(node)[1:-1]
    if "\\" in text:
        text = _ESCAPED_QUOTE.sub(lambda match: match[1] or match[2], text)
    return (
        text.replace("&quot;", '"').replace("&apos;", "'") if node.child_count > 2 and _in_jsx(node) else text
    )


def number_value(node: Node) -> str:
    text = text_of(node).lower().replace("_", "")
    with suppress(ValueError, OverflowError):
        return repr(float(int(text, 0) if text.startswith(("0x", "0o", "0b")) else text))
    return text


def jsx_content(element: Node) -> Iterator[Node | str]:
    """An element's children, with the text between them as it would be rendered."""
    source, start = element.text or b"", element.start_byte
    position, text = start, ""
    for child in element.children:
        if child.type in ("jsx_text", "html_character_reference"):
            continue
        text += _rendered(
            source[position - start : child.start_byte - start].decode(errors="backslashreplace")
        )
        position = child.end_byte
        if child.type == "jsx_expression":
            inside = [node for node in child.named_children if node.type != "comment"]
            # A formatter writes `{" "}` where a line breaks at a space.
            if all(node.type == "string" and text_of(node)[1:-1] == " " for node in inside):
                text += " " * len(inside)
                continue
        if text:
            yield "Constant " + ascii(re.sub(" +", " ", text))
        text = ""
        yield child


def _rendered(text: str) -> str:
    return " ".join(filter(None, _LINE_BREAK.split(text)))


def _in_jsx(node: Node) -> bool:
    return any(child.type == "html_character_reference" for child in node.children)
