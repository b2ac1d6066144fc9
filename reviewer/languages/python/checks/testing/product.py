"""What a change did outside its tests, which may explain what it did to them."""

import ast
import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from reviewer.languages.python.checks.testing.suite import last_name, nodes_in
from reviewer.languages.python.edits import Edit, edits_in, own_nodes
from reviewer.reading.reading import Reading

_WORD = re.compile(r"\w+(?:-\w+)*")
_SHORTEST_MESSAGE = 9
# About one statement.
_TRIMMED_NODES = 8


class Product:
    def __init__(self, reading: Reading) -> None:
        self._files = [file for file in reading.files if file.role not in ("test", "docs")]
        self._edits = edits_in(reading, "implementation")
        self._shrank, self._is_lost_word = cache(_shrank), cache(self._went)
        self.changed = any(file.role == "implementation" for file in self._files)

    def lost(self, node: ast.AST) -> bool:
        """Whether the code names, or quotes, something that the change took out of the product."""
        words = _words_in(node)
        if words & self._deleted or any(map(self._is_lost_word, words & self._edited_words)):
            return True
        quotes = _messages(nodes_in(node))
        return any(
            quote in message or message in quote for quote in quotes for message in self._lost_messages
        )

    def trimmed(self, node: ast.AST) -> bool:
        """Whether the code names a definition, or the class of one, that now does markedly less."""
        words = _words_in(node)
        return any(self._shrank(e) for e in self._edits if not words.isdisjoint(e.old_name.split(".")))

    @cached_property
    def lost_operator(self) -> bool:
        """Tests use a method such as `__eq__` without naming it."""
        return any(name.startswith("__") and name != "__init__" for name in self._deleted)

    def _went(self, word: str) -> bool:
        """Whether some file no longer has it, and none has gained it."""
        fates = {(_holds(file.old.text, word), _holds(file.new.text, word)) for file in self._files}
        return (True, False) in fates and (False, True) not in fates

    @cached_property
    def _edited_words(self) -> set[str]:
        lines = (
            line for file in self._files for line in set(file.old.text.split("\n")) - set(file.new.lines)
        )
        return _telling(_WORD.findall("\n".join(lines)))

    @cached_property
    def _deleted(self) -> set[str]:
        deleted = {edit.name.rpartition(".")[2] for edit in self._edits if not edit.new}
        return _telling(deleted - {edit.name.rpartition(".")[2] for edit in self._edits if edit.new})

    @cached_property
    def _lost_messages(self) -> set[str]:
        before = _messages(node for edit in self._edits for node in own_nodes(edit.old))
        after = _messages(node for edit in self._edits for node in own_nodes(edit.new)) if before else set()
        # Docstrings hold too many phrases to say anything.
        return {message for message in before - after if "\n" not in message}


@lru_cache(maxsize=1)
def product_of(reading: Reading) -> Product:
    return Product(reading)


def _telling(words: Iterable[str]) -> set[str]:
    return {word for word in words if len(word) > 2 and not word.isdigit() and word != "self"}


def _holds(text: str, word: str) -> bool:
    return word in text and any(word in _WORD.findall(line) for line in text.split("\n") if word in line)


def _shrank(edit: Edit) -> bool:
    return bool(edit.old) and len(own_nodes(edit.old)) - len(own_nodes(edit.new)) >= _TRIMMED_NODES


def _messages(nodes: Iterable[ast.AST]) -> set[str]:
    texts = (n.value.strip() for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str))
    return {text for text in texts if len(text) >= _SHORTEST_MESSAGE and " " in text}


def _words_in(node: ast.AST) -> set[str]:
    """The names that code uses, and those of its strings that could be names, keys, options or routes."""
    words: set[str] = set()
    for found in nodes_in(node):
        if isinstance(found, ast.Constant) and isinstance(found.value, str):
            parts = _WORD.findall(found.value)
            words.update(part for part in parts if " " not in found.value or "_" in part or "-" in part)
        elif isinstance(found, (ast.Name, ast.Attribute)):
            words.add(last_name(found))
        elif isinstance(found, (ast.keyword, ast.alias)):
            words.add(getattr(found, "arg", None) or getattr(found, "name", ""))
    return words
