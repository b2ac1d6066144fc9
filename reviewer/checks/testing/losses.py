"""What a change took out of the code under test, which may explain what it did to the tests."""

import re
from collections.abc import Iterable
from functools import cached_property
from posixpath import basename, dirname

from reviewer.model.outline import units_of
from reviewer.model.test_records import Mentions, Test
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_WORD = re.compile(r"\w+(?:-\w+)*")
_STRING_UNIT = ("Constant '", 'Constant "')
_SHORTEST_MESSAGE = 9
# About one statement.
_TRIMMED_UNITS = 5
# A file with such a name is known by its folder's.
_NAMELESS_STEMS = ("index", "route", "page", "__init__")


class Losses:
    """Pass this class to `reading.once`."""

    def __init__(self, reading: Reading) -> None:
        self._files = [file for file in reading.files if file.role not in ("test", "docs")]
        self._comparisons = []
        self.changes_implementation = False
        for file in self._files:
            if file.role != "implementation":
                continue
            if not file.comparison or not file.comparison.same_tree:
                self.changes_implementation = True
            if file.comparison:
                self._comparisons.append(file.comparison)
        self._word_is_lost: dict[str, bool] = {}

    def include(self, mentions: Mentions) -> bool:
        """Whether some code names, or quotes, something that the change removes."""
        words = _words_in(mentions)
        if words & self._deleted_definitions or any(map(self._is_lost, words & self._words_on_edited_lines)):
            return True
        for quote in _messages(ascii(string)[1:-1] for string in mentions.strings):
            if any(quote in message or message in quote for message in self._lost_messages):
                return True
        return False

    def include_subject_of(self, test: Test, file: SourceFile) -> bool:
        if _stem(file.old_path) in self._deleted_stems:
            return True
        return self.include(test.mentions) or self.include(test.context)

    def shrink_subject_of(self, test: Test) -> bool:
        """Whether a test names a definition, or the class of one, that now does markedly less."""
        words = _words_in(test.mentions) | {group.title for group in test.groups}
        return bool(words & self._shrunken_definitions)

    @cached_property
    def include_operator(self) -> bool:
        """Tests use a method such as `__eq__` without naming it."""
        return any(name.startswith("__") and name != "__init__" for name in self._deleted_definitions)

    def _is_lost(self, word: str) -> bool:
        """Whether some file no longer has a word, and none has gained it."""
        if word not in self._word_is_lost:
            fates = {(_holds(file.old.text, word), _holds(file.new.text, word)) for file in self._files}
            self._word_is_lost[word] = (True, False) in fates and (False, True) not in fates
        return self._word_is_lost[word]

    @cached_property
    def _words_on_edited_lines(self) -> set[str]:
        words = []
        for file in self._files:
            words += _WORD.findall("\n".join(set(file.old.lines) - set(file.new.lines)))
        return _telling(words)

    @cached_property
    def _deleted_stems(self) -> set[str]:
        sources = [file for file in self._files if file.language]
        deleted = {_stem(file.path) for file in sources if file.status == "deleted"}
        return deleted - {_stem(file.path) for file in sources if file.status != "deleted"}

    @cached_property
    def _deleted_definitions(self) -> set[str]:
        deleted = []
        written = []
        for comparison in self._comparisons:
            deleted += [definition.name for definition in comparison.deleted]
            written += [definition.name for definition in comparison.added]
            written += [new.name for _, new in comparison.modified]
        return _telling(_last_names(deleted) - _last_names(written))

    @cached_property
    def _shrunken_definitions(self) -> set[str]:
        names = set()
        for comparison in self._comparisons:
            for old, new in comparison.modified:
                if len(old.units) - len(new.units) >= _TRIMMED_UNITS:
                    names.update(old.name.split("."))
            for old in comparison.deleted:
                names.update(old.name.split("."))
        return names

    @cached_property
    def _lost_messages(self) -> set[str]:
        before = set()
        after = set()
        for comparison in self._comparisons:
            before.update(units_of(comparison.old))
            after.update(units_of(comparison.new))
        lost = [unit for unit in before - after if unit.startswith(_STRING_UNIT)]
        texts = [unit.removeprefix("Constant ")[1:-1] for unit in lost]
        # A text of several lines holds too many phrases to say anything.
        return {message for message in _messages(texts) if "\\n" not in message}


def _words_in(mentions: Mentions) -> set[str]:
    """Return the names, and the words in strings that could be names, keys, options or routes."""
    words = set(mentions.names)
    for string in mentions.strings:
        for word in _WORD.findall(string):
            if " " not in string or "_" in word or "-" in word:
                words.add(word)
    return words


def _messages(texts: Iterable[str]) -> set[str]:
    stripped = (text.removeprefix("\\n").removesuffix("\\n").strip() for text in texts)
    return {text for text in stripped if len(text) >= _SHORTEST_MESSAGE and " " in text}


def _telling(words: Iterable[str]) -> set[str]:
    return {word for word in words if len(word) > 2 and not word.isdigit() and word != "self"}


def _holds(text: str, word: str) -> bool:
    return word in text and any(word in _WORD.findall(line) for line in text.split("\n") if word in line)


def _last_names(names: Iterable[str]) -> set[str]:
    return {name.rpartition(".")[2] for name in names}


def _stem(path: str) -> str:
    """Return the name that a source file shares with its test file."""
    stem = basename(path).partition(".")[0].removeprefix("test_").removesuffix("_test")
    return basename(dirname(path)) if stem in _NAMELESS_STEMS else stem
