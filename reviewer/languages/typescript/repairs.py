"""Valid code that the grammars reject, and what they take in its place.

A mask is as long as what it covers, and has its line breaks. It lies within one node, whose text is
put back after parsing: so lines keep their numbers, and an edit under a mask is still an edit.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node


class Repair(NamedTuple):
    # Its group `masked` is what is covered.
    pattern: re.Pattern[bytes]
    mask: Callable[[bytes], bytes]
    # The pattern sees only text. The masked code must turn out to stand in one of these nodes.
    places: tuple[str, ...]
    # Whether the grammars take this code in some places, where a mask would change its units.
    may_be_needless: bool = False


class Mask(NamedTuple):
    start: int
    text: bytes
    repair: Repair

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def fits(self, root: Node) -> bool:
        """Whether the masked code parsed as what the repair is for."""
        node = root.named_descendant_for_byte_range(self.start, self.end)
        if node and node.type == "string_fragment" and node.parent:
            node = node.parent.parent
        return node is not None and node.type in self.repair.places


def _name(code: bytes) -> bytes:
    return b"_" * len(code)


def _between(opening: bytes, closing: bytes) -> Callable[[bytes], bytes]:
    def mask(code: bytes) -> bytes:
        inside = code[len(opening) : len(code) - len(closing)]
        return opening + re.sub(rb".", b"_", inside) + closing

    return mask


_REPAIRS = (
    # `<p>Help & support</p>`, `<a href="?a=1&b=2">`. A bar parses wherever `&` does.
    Repair(
        re.compile(rb"(?P<masked>&)(?![A-Za-z]{1,30};|#\d{1,5};|#[xX][0-9a-fA-F]{1,6};)"),
        _between(b"|", b""),
        ("jsx_text", "jsx_attribute"),
    ),
    # `import('./a').Row[]`, `f<typeof import('./a')>()`
    Repair(
        re.compile(rb"""\b(?P<masked>import\( *["'][^"'\n]*["'](, *\{.*?\})? *\))"""),
        _name,
        ("identifier", "type_identifier"),
        may_be_needless=True,
    ),
    # `export type * from 'a'`
    Repair(
        re.compile(rb"\bexport(?P<masked> type \*( as [\w$]+)? )from"),
        _between(b"{", b"}"),
        ("export_clause",),
    ),
    # `interface Box<in out T>`
    Repair(
        re.compile(rb"[<,]\s*(?P<masked>(in out|in|out) [\w$]+)(?=\s*[,>=]| extends )"),
        _name,
        ("type_identifier",),
    ),
    # `export * from './a.json' with { type: 'json' }` is read as an export and an assignment.
    Repair(
        re.compile(rb"""\bexport\b(\s*\{[^{}]*\}|[^{}\n]*) from ["'].*["'](?P<masked> (with|assert) )\{"""),
        _between(b";", b"="),
        ("program",),
    ),
    # sql<Row>`…` is read as two templates in a row.
    Repair(
        re.compile(rb"[\w)](?P<masked><(=>|[^<>`]|<(=>|[^<>`]|<[^<>`]*>)*+>)++>)`"),
        _between(b"`", b"`"),
        ("template_string",),
        may_be_needless=True,
    ),
    # With no semicolon before it, `<T>(x: T): T` is taken for the type arguments of the line above.
    Repair(
        re.compile(rb"""([\w\])}'"]|(?<!=)>)[ \t]*(//.*)?\n(\s*(//|/?\*).*\n)*+\s*(?P<masked>[ \t])<"""),
        _between(b";", b""),
        ("interface_body", "object_type"),
    ),
)


def candidate_masks(source: bytes) -> Iterator[Mask]:
    """List a mask for all that reads like rejected code. Only a parse can tell which of them are right."""
    for repair in _REPAIRS:
        for found in repair.pattern.finditer(source):
            yield Mask(found.start("masked"), repair.mask(found["masked"]), repair)
