"""Who is working: each process's name, and its heartbeat in the database."""

import secrets
import socket
import time
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import Path

import sqlalchemy as sql

from github_app.locks import lock

DEAD_AFTER_SECONDS = 15
_HEARTBEATS = sql.Table(
    "reviewer_heartbeats_v1",
    sql.MetaData(),
    sql.Column("worker", sql.Text, primary_key=True),
    sql.Column("beats", sql.BigInteger, nullable=False),
)


class Seat:
    """The first free place in a data folder. A restart gets the same name, and so its jobs back at once."""

    def __init__(self, data: Path) -> None:
        for number in count(1):
            with suppress(BlockingIOError):
                self._held = lock(data / "locks" / f"worker-{number}", wait=False)
                break
        self._held.seek(0)
        if not (tag := self._held.read().decode()):
            tag = secrets.token_hex(4)
            self._held.write(tag.encode())
            self._held.flush()
        self.name = f"{socket.gethostname()}-{tag}"
        self.scratch = data / "scratch" / str(number)


class Heartbeat:
    """Counts beats and not times, since machines' clocks differ."""

    def __init__(self, engine: sql.Engine, name: str) -> None:
        self._engine, self._name = engine, name
        self._seen: dict[str, tuple[int | None, float]] = {}
        self._last_beat = 0.0

    @property
    def is_steady(self) -> bool:
        return time.monotonic() - self._last_beat < DEAD_AFTER_SECONDS / 2

    def beat(self) -> None:
        if not self.is_steady:
            # While the database was away, nobody else could beat either.
            self._seen.clear()
            _HEARTBEATS.create(self._engine, checkfirst=True)
        mine = _HEARTBEATS.update().where(_HEARTBEATS.c.worker == self._name)
        with self._engine.begin() as connection:
            if not connection.execute(mine.values(beats=_HEARTBEATS.c.beats + 1)).rowcount:
                connection.execute(_HEARTBEATS.insert().values(worker=self._name, beats=0))
        self._last_beat = time.monotonic()

    def dead_among(self, workers: Collection[str]) -> list[str]:
        with self._engine.connect() as connection:
            beats = {row.worker: row.beats for row in connection.execute(_HEARTBEATS.select())}
        now, earlier, self._seen = time.monotonic(), self._seen, {}
        for worker in workers:
            last, since = earlier.get(worker, (-1, now))
            self._seen[worker] = (beats.get(worker), since if beats.get(worker) == last else now)
        return [worker for worker, (_, since) in self._seen.items() if now - since > DEAD_AFTER_SECONDS]
