"""TypeScript and JavaScript source to a tree-sitter tree."""

import codecs
from functools import cache
from posixpath import splitext

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from reviewer.languages.typescript.repairs import repaired
from reviewer.model.unmeasurable import UNKNOWN_SYNTAX, Unmeasurable

_GRAMMARS = {
    "typescript": tree_sitter_typescript.language_typescript,
    "tsx": tree_sitter_typescript.language_tsx,
    "javascript": tree_sitter_javascript.language,
}
# JSX needs the tsx grammar and `<T>x` casts the other. Flow's annotations mostly read as TypeScript's.
_GRAMMARS_FOR = {".ts": ["typescript"], ".mts": ["typescript"], ".cts": ["typescript"], ".tsx": ["tsx"]}
_FOR_JAVASCRIPT = ["javascript", "tsx"]


def parse(source: bytes, path: str) -> Node:
    """The root, which may hold errors: the grammars reject some valid code."""
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Unmeasurable(UNKNOWN_SYNTAX + " (UTF-16; save it as UTF-8)")
    source = b"\n".join(source.removeprefix(codecs.BOM_UTF8).splitlines())
    # A NUL is valid in a string, but the grammars take it for the file's end.
    source = source.replace(b"\0", b"\\0")
    roots = []
    for grammar in _GRAMMARS_FOR.get(splitext(path)[1], _FOR_JAVASCRIPT):
        roots.append(Parser(_language(grammar)).parse(source).root_node)
        if not roots[-1].has_error:
            return roots[-1]
    retried = Parser(_language(grammar)).parse(repaired(source)).root_node
    return roots[0] if retried.has_error else retried


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="backslashreplace") if node else ""


@cache
def _language(grammar: str) -> Language:
    return Language(_GRAMMARS[grammar]())
