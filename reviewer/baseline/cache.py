"""Sizes of past changes, kept under the git directory. Losing it costs only time."""

import os
from contextlib import suppress
from hashlib import blake2b

import msgspec

from reviewer.baseline.samples import Sample
from reviewer.git.cache import cache_folder
from reviewer.git.repository import Repository

_FORMAT_VERSION = 1
_MAX_ENTRIES = 20_000
_CHECKSUM_BYTES = 16

# None marks a change that could not be measured in full.
Entries = dict[bytes, Sample | None]


class SampleCache:
    def __init__(self, repository: Repository) -> None:
        self._path = cache_folder(repository) / f"history-{_FORMAT_VERSION}.msgpack"
        self._stored = self._read()
        self._new: Entries = {}

    def __contains__(self, key: bytes) -> bool:
        return key in self._stored

    def __getitem__(self, key: bytes) -> Sample | None:
        return self._stored[key]

    def __setitem__(self, key: bytes, sample: Sample | None) -> None:
        self._stored[key] = self._new[key] = sample

    def save(self) -> None:
        if not self._new:
            return
        # Read again, to keep what another review stored meanwhile.
        entries = list((self._read() | self._new).items())[-_MAX_ENTRIES:]
        body = msgspec.msgpack.encode(dict(entries))
        draft = self._path.with_suffix(f".{os.urandom(6).hex()}.tmp")
        with suppress(OSError):
            try:
                draft.parent.mkdir(exist_ok=True)
                draft.write_bytes(_checksum(body) + body)
                draft.replace(self._path)
            finally:
                draft.unlink(missing_ok=True)

    def _read(self) -> Entries:
        with suppress(OSError, msgspec.DecodeError):
            content = self._path.read_bytes()
            body = content[_CHECKSUM_BYTES:]
            if content[:_CHECKSUM_BYTES] == _checksum(body):
                return msgspec.msgpack.decode(body, type=Entries)
        return {}


def _checksum(body: bytes) -> bytes:
    return blake2b(body, digest_size=_CHECKSUM_BYTES).digest()
