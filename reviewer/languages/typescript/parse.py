"""TypeScript and JavaScript source to a tree-sitter tree."""

import codecs
from functools import cache
from posixpath import splitext

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from reviewer.languages.typescript.repairs import Mask, candidate_masks
from reviewer.model.unmeasurable import UNKNOWN_SYNTAX, Unmeasurable

_GRAMMARS = {
    "typescript": tree_sitter_typescript.language_typescript,
    "tsx": tree_sitter_typescript.language_tsx,
    "javascript": tree_sitter_javascript.language,
}
# JSX needs the tsx grammar and `<T>x` casts the other. Flow's annotations mostly read as TypeScript's.
_GRAMMARS_FOR = {".ts": ["typescript"], ".mts": ["typescript"], ".cts": ["typescript"], ".tsx": ["tsx"]}
_FOR_JAVASCRIPT = ["javascript", "tsx"]
# Each costs a parse of the file.
_MAX_TRIALS = 30


def parse(source: bytes, path: str) -> Node:
    """Return a file's root. It may hold errors, since the grammars reject some valid code."""
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Unmeasurable(UNKNOWN_SYNTAX + " (UTF-16; save it as UTF-8)")
    source = b"\n".join(source.removeprefix(codecs.BOM_UTF8).splitlines())
    # A NUL is valid in a string, but the grammars take it for the file's end.
    source = source.replace(b"\0", b"\\0")
    attempts = []
    for grammar in _GRAMMARS_FOR.get(splitext(path)[1], _FOR_JAVASCRIPT):
        parser = Parser(_language(grammar))
        root = parser.parse(source).root_node
        if not root.has_error:
            return root
        attempts.append((parser, root))
    repaired = [_repaired(parser, source, root) for parser, root in attempts]
    return min(repaired, key=_damage)


def _repaired(parser: Parser, source: bytes, broken: Node) -> Node:
    """Parse again with masks over the rejected code, keeping only those that fit and are needed."""
    # An error can swallow any of what follows it, but statements before it are sound.
    first_broken = next((child for child in broken.children if child.has_error), broken)
    sound_until = 0 if broken.is_error else (first_broken.prev_sibling or first_broken).start_byte
    masks = [mask for mask in candidate_masks(source) if mask.start >= sound_until]
    root = broken
    while masks:
        root = _parse_masked(parser, source, masks)
        fitting = [mask for mask in masks if mask.fits(root)]
        if fitting == masks:
            break
        masks = fitting
    if not masks:
        return broken
    doubtful = [mask for mask in masks if mask.repair.may_be_needless]
    for mask in doubtful[:_MAX_TRIALS]:
        others = [other for other in masks if other is not mask]
        without = _parse_masked(parser, source, others)
        if _damage(without) <= _damage(root):
            masks = others
            root = without
    return min(broken, root, key=_damage)


def _parse_masked(parser: Parser, source: bytes, masks: list[Mask]) -> Node:
    buffer = bytearray(source)
    for mask in masks:
        buffer[mask.start : mask.end] = mask.text
    root = parser.parse(buffer).root_node
    # Nodes read their text from the buffer when asked, so they will give what was written.
    buffer[:] = source
    return root


def _damage(root: Node) -> int:
    """Count the bytes that the parser gave up on, and one for each error."""
    damage = 0
    pending = [root]
    while pending:
        node = pending.pop()
        broken_children = [child for child in node.children if child.has_error]
        if node.is_error or (node.has_error and not broken_children):
            damage += 1 + node.end_byte - node.start_byte
        else:
            pending += broken_children
    return damage


@cache
def _language(grammar: str) -> Language:
    return Language(_GRAMMARS[grammar]())
