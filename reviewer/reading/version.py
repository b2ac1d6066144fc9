"""One file at one commit."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from reviewer.git.snapshot import Blob
from reviewer.limits import MAX_FILE_BYTES
from reviewer.model.outline import Definition
from reviewer.reading.language import Language
from reviewer.reading.memo import Memo

if TYPE_CHECKING:
    from reviewer.model.code_records import CodeFile
    from reviewer.model.test_records import TestFile


class Version(Memo):
    """A file's text and records, each read when first asked for. A file that is absent reads as empty."""

    def __init__(
        self, path: str, blob: Blob | None, language: Language | None, unchanged: Sequence[Definition] = ()
    ) -> None:
        super().__init__()
        self.path = path
        self.blob = blob
        self.language = language
        # The definitions that the change leaves as they are, in order. A parser may pass over them.
        self.unchanged = unchanged

    @cached_property
    def text(self) -> str:
        return text_of(self.blob)

    @cached_property
    def lines(self) -> list[str]:
        """Line n is at index n − 1. `splitlines` would break at form feeds too."""
        return self.text.split("\n")

    @cached_property
    def tests(self) -> "TestFile":
        assert self.language, "only source has records"
        return self.language.tests(self)

    @cached_property
    def code(self) -> "CodeFile":
        assert self.language, "only source has records"
        return self.language.code(self)


def text_of(blob: Blob | None) -> str:
    """Decode a file. One that is absent or too large is empty."""
    if blob is None or blob.size > MAX_FILE_BYTES:
        return ""
    return blob.data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
