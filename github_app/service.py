"""A running App: its database, its jobs, and the chores that repeat."""

import shutil
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

import sqlalchemy as sql

from github_app import jobs
from github_app.catch_up import CatchUp
from github_app.config import Config
from github_app.monitoring import WAITING, log
from github_app.work import Work
from github_app.workers import Heartbeat, Seat
from reviewer.errors import ReviewerError
from reviewer.github.connection import RateLimited

_BEAT_SECONDS = 2
_REMOVAL_SECONDS = 10
_RETRY_SECONDS = 60
_HOUR = 3600
_CLOCK_SKEW = timedelta(minutes=1)


class Service:
    def __init__(self, config: Config, *, works: bool, catches_up: bool) -> None:
        config.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        engine = _connect(config.database_url)
        self._seat = Seat(config.data)
        shutil.rmtree(self._seat.scratch, ignore_errors=True)
        self._seat.scratch.mkdir(parents=True, exist_ok=True)
        self._work = Work(config, self._seat.scratch)
        self._removals_seen = datetime.fromtimestamp(0, UTC)
        self.heartbeat = Heartbeat(engine, self._seat.name)
        jobs.launch(config, self._seat.name, self._work if works else None)
        _attempt(self.heartbeat.beat)
        _repeat(self._watch, _BEAT_SECONDS)
        _repeat(self._remove_mirrors, _REMOVAL_SECONDS)
        _repeat(jobs.forget_old, _HOUR)
        if catches_up:
            _repeat(CatchUp(self._work.access), _HOUR)
        log.info("%s is running", self._seat.name)

    def _watch(self) -> None:
        self.heartbeat.beat()
        for worker in self.heartbeat.dead_among(jobs.busy_workers()):
            jobs.take_over(worker)
        WAITING.set(jobs.count_waiting())

    def _remove_mirrors(self) -> None:
        """A removal is one worker's job, but every machine may have the mirror."""
        now, removals = datetime.now(UTC), jobs.removals_since(self._removals_seen)
        left = [job for job in removals if not self._work.mirrors.remove(job.installation, job.repository_id)]
        if not left:
            self._removals_seen = now - _CLOCK_SKEW


def _connect(url: str) -> sql.Engine:
    try:
        engine = sql.create_engine(url, pool_pre_ping=True)
        with engine.connect() as connection:
            if engine.dialect.name == "sqlite":
                # Readers then hold up no delivery.
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    except (sql.exc.SQLAlchemyError, ValueError) as error:
        cause = str(getattr(error, "orig", None) or "its address is malformed").partition("\n")[0]
        raise ReviewerError(
            f"The database cannot be opened ({cause}). Check that it exists and runs, "
            "and REVIEWER_APP_DATABASE_URL or REVIEWER_APP_DATA."
        ) from None
    return engine


def _repeat(chore: Callable[[], None], seconds: float) -> None:
    def loop() -> None:
        while True:
            error = _attempt(chore)
            if isinstance(error, RateLimited):
                time.sleep(error.seconds)
            else:
                time.sleep(min(seconds, _RETRY_SECONDS) if error else seconds)

    threading.Thread(target=loop, daemon=True).start()


def _attempt(chore: Callable[[], None]) -> Exception | None:
    try:
        chore()
    except Exception as error:
        log.warning("%s", error, exc_info=not isinstance(error, ReviewerError | sql.exc.SQLAlchemyError))
        return error
    return None
