"""Finding the solution in a model's answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TAGS = {
    "python": {"python", "python3", "py"},
    "typescript": {"typescript", "ts", "tsx", "javascript", "js", "jsx"},
}
# Models also open a block at the end of a sentence or after a list's bullet.
_OPENING = re.compile(r"(?P<lead>[^`]*)(?P<fence>`{3,}+)(?P<info>[^`]*)")
_TILDE_OPENING = re.compile(r"(?P<lead> *)(?P<fence>~{3,}+)(?P<info>.*)")


class _Block(NamedTuple):
    tag: str
    code: str
    closed: bool


def extract_code(answer: str, language: str, cut_off: bool = False) -> str | None:
    """The first block marked as the language, else the first unmarked one.

    A block that is never closed runs to the end, unless the answer was cut off.
    """
    blocks = [block for block in _blocks(_after_thinking(answer)) if block.code.strip() or not block.closed]
    marked = [block for block in blocks if block.tag in _TAGS.get(language, {language})]
    first = next(iter(marked or [block for block in blocks if not block.tag]), None)
    return first.code if first and first.code.strip() and (first.closed or not cut_off) else None


def _after_thinking(answer: str) -> str:
    # Some chat templates put the opening tag in the prompt, so only the closing one is in the answer.
    if answer.lstrip().startswith("<think>"):
        return answer.partition("</think>")[2]
    return re.split(r"(?m)^</think>", answer, maxsplit=1)[-1]


def _blocks(text: str) -> Iterator[_Block]:
    lines = iter(text.replace("\r\n", "\n").split("\n"))
    for line in lines:
        opening = _OPENING.fullmatch(line) or _TILDE_OPENING.fullmatch(line)
        if not opening:
            continue
        lead, fence = opening["lead"], opening["fence"]
        in_sentence = any(map(str.isalpha, lead))
        if in_sentence and len(opening["info"].split()) > 1:
            continue
        indent = 0 if in_sentence else len(lead)
        body, closed = [], False
        for inner in lines:
            depth, mark = len(inner) - len(inner.lstrip(" ")), inner.strip()
            # A fence four columns further in belongs to a docstring.
            if closed := depth < indent + 4 and mark.startswith(fence) and not mark.strip(fence[0]):
                break
            body.append(inner)
        yield _Block(re.split(r"[\s:]", opening["info"].strip().lower())[0], _dedent(body, indent), closed)


def _dedent(lines: list[str], most: int) -> str:
    # By the first line, since the fence and the code do not always share an indent.
    first = next((line for line in lines if line.strip()), "")
    indent = min(most, len(first) - len(first.lstrip()))
    return "".join(line[:indent].lstrip() + line[indent:] + "\n" for line in lines)
