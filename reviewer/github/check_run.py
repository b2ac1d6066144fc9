"""The App's check run. There is one for each commit and subject, and its `external_id` names the subject."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from github.CheckRun import CheckRun
from github.PaginatedList import PaginatedList

from reviewer.github.client import GitHubRepository
from reviewer.report.annotations import Annotation
from reviewer.runners.ci_checks import OWN_CHECK

Conclusion = Literal["success", "neutral", "failure"]
_VERSION = "v1"
_MAX_TITLE = 255


def subjects_checked(github: GitHubRepository, app_id: int, commit: str) -> list[str]:
    runs = github.retrying(lambda: _own_runs(github, app_id, commit))
    return list(dict.fromkeys(_stored(run)[0] for run in runs))


class OwnCheck:
    """Finds the check run, or starts it. `digest` is what its last conclusion stored."""

    def __init__(self, github: GitHubRepository, app_id: int, commit: str, subject: str) -> None:
        def find_or_start() -> CheckRun:
            found = [run for run in _own_runs(github, app_id, commit) if _stored(run)[0] == subject]
            if found:
                return min(found, key=lambda run: run.id)
            return github.remote.create_check_run(
                OWN_CHECK, commit, status="in_progress", external_id=f"{_VERSION} {subject}"
            )

        self._github, self._subject = github, subject
        self._run = github.retrying(find_or_start)
        self.digest = _stored(self._run)[1]

    def conclude(
        self,
        conclusion: Conclusion,
        title: str,
        summary: str,
        *,
        annotations: Sequence[Annotation] = (),
        digest: str = "",
    ) -> None:
        def write() -> None:
            # GitHub adds annotations to those that the run has, and cannot remove any.
            there = (
                {(n.path, n.start_line, n.message) for n in self._run.get_annotations()}
                if annotations
                else ()
            )
            new = [note for note in annotations if (note.path, note.start_line, note.message) not in there]
            output = {
                "title": title[:_MAX_TITLE],
                "summary": summary,
                "annotations": msgspec.to_builtins(new),
            }
            self._run.edit(
                status="completed",
                conclusion=conclusion,
                external_id=f"{_VERSION} {self._subject} {digest}".rstrip(),
                output=output,
            )

        self._github.retrying(write)


def _own_runs(github: GitHubRepository, app_id: int, commit: str) -> list[CheckRun]:
    # PyGithub's own method cannot ask for one App's runs.
    remote, asked = github.remote, {"check_name": OWN_CHECK, "filter": "all", "app_id": app_id}
    url = f"{remote.url}/commits/{commit}/check-runs"
    runs = PaginatedList(CheckRun, remote.requester, url, asked, list_item="check_runs")
    return [run for run in runs if (run.external_id or "").startswith(f"{_VERSION} ")]


def _stored(run: CheckRun) -> tuple[str, str]:
    subject, _, digest = run.external_id.removeprefix(f"{_VERSION} ").partition(" ")
    return subject, digest
