"""GitHub never sends a failed delivery again by itself, so the App goes and gets it."""

from datetime import UTC, datetime, timedelta

from github_app import jobs
from github_app.access import Access
from github_app.deliveries import EVENTS, BadPayload, jobs_for
from github_app.monitoring import about, log

# As long as GitHub keeps deliveries.
_REACH = timedelta(days=3)
_OVERLAP = timedelta(minutes=10)


class CatchUp:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._since = datetime.now(UTC) - _REACH
        # So that a pass which a rate limit cut short is not paid for twice.
        self._stored: set[str] = set()

    def __call__(self) -> None:
        started = datetime.now(UTC)
        with self._access.app() as app:
            for delivery in app.failed_deliveries(self._since):
                if delivery.event not in EVENTS or delivery.guid in self._stored:
                    continue
                with about(delivery.guid):
                    try:
                        jobs.store(jobs_for(delivery.event, delivery.guid, app.payload_of(delivery)))
                        log.info("caught up on %s", delivery.event)
                    except BadPayload as error:
                        log.warning("A missed delivery cannot be read: %s", error)
                self._stored.add(delivery.guid)
        self._since = started - _OVERLAP
        self._stored.clear()
