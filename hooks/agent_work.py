"""Reviewing what an agent did in one conversation: the checks first, and then the tests."""

from dataclasses import replace

from hooks.agents import MAX_SECONDS
from hooks.clock import Clock, until
from hooks.conversation import Conversation, Start
from hooks.problems import Problem, problems_in
from reviewer import pipeline
from reviewer.errors import ReviewerError
from reviewer.gate.plan import TestPlan
from reviewer.git.change import Change
from reviewer.git.reflog import commits_made_since
from reviewer.git.repository import Repository
from reviewer.git.revisions import find_default_branch
from reviewer.git.uncommitted import Work
from reviewer.measurement.changes import change_with_work, read_change
from reviewer.model.results import Review
from reviewer.request import Request, untested_if_prose
from reviewer.settings import Settings, read_settings

# For starting up and for cleaning up, within the agent's own limit.
_MARGIN_SECONDS = 30


class AgentWork:
    def __init__(self, repository: Repository, work: Work, conversation: Conversation) -> None:
        self._conversation = conversation
        change = _change_since(conversation.start, repository, work)
        # The agent's own edit to the settings has no effect, and is a finding.
        self._request = Request(change, _settings_before(change), known_members=conversation.sent)
        self.seconds = min(self._request.settings.hook_timeout, MAX_SECONDS - _MARGIN_SECONDS)
        self._clock = Clock(self.seconds)

    @property
    def is_empty(self) -> bool:
        return not self._request.change.files

    def check(self) -> list[Problem]:
        """Run no tests."""
        with until(self._clock.end):
            problems = list(problems_in(pipeline.review(self._request)))
            return problems + self._new_tests_switched_off(problems)

    def test(self) -> Review:
        plan = TestPlan(
            deadline=self._clock.end_of_slow_work,
            reuse_passes=True,
            fails_fast=True,
            suspects=self._conversation.failing,
        )
        with until(self._clock.end):
            return pipeline.review(untested_if_prose(replace(self._request, plan=plan)))

    def _new_tests_switched_off(self, known: list[Problem]) -> list[Problem]:
        """A test that the agent wrote is not in the base, so skipping it shows only against its failure."""
        change = self._request.change
        failed_in = self._conversation.failing_commit
        if failed_in is None or change.repository.find_commit(failed_in) is None:
            return []
        failing_files = {test.partition("::")[0] for test in self._conversation.failing}
        since = read_change(
            change.repository, failed_in, change.head_commit, only=lambda file: file.path in failing_files
        )
        if not since.files:
            return []
        places = {problem.place for problem in known}
        found = problems_in(pipeline.review(replace(self._request, change=since)))
        return [each for each in found if each.check == "test-skipped" and each.place not in places]


def _settings_before(change: Change) -> Settings:
    try:
        return read_settings(change.base)
    except ReviewerError as error:
        # The working copy's file may be right by now, and the error would then make no sense.
        raise ReviewerError(
            f"{error} The hook reads the settings from before the agent's work, "
            "so start a new conversation once they are mended."
        ) from None


def _change_since(start: Start | None, repository: Repository, work: Work) -> Change:
    default = find_default_branch(repository)
    base = _base_for(start, repository, work, default)
    if start and _goes_on_from(start, repository, work, default, base):
        change = read_change(repository, start.commit, work.commit)
        return replace(change, uncommitted="working-copy", too_large=tuple(work.too_large))
    return change_with_work(repository, base, work, "working-copy")


def _base_for(start: Start | None, repository: Repository, work: Work, default: str | None) -> str | None:
    """Return the default branch, or its last commit before the agent's own, if those have reached it."""
    if default is None or start is None or start.moves is None:
        return default
    own = commits_made_since(repository, start.moves)
    shared = repository.ask("merge-base", default, work.commit)
    if shared is None or shared not in own:
        return default
    latest = repository.git("rev-list", "--topo-order", f"--max-count={len(own) + 1}", shared).split()
    return next((commit for commit in latest if commit not in own), default)


def _goes_on_from(
    start: Start, repository: Repository, work: Work, default: str | None, base: str | None
) -> bool:
    """After a switch of branch or a pull, what differs from the start is not all the agent's."""
    if repository.find_commit(start.commit) is None:
        return False
    if start.head is None:
        return True
    if not repository.is_ancestor(start.head, work.commit):
        return False
    if base is None or default == repository.ask("symbolic-ref", "HEAD"):
        return True
    shared = repository.ask("merge-base", base, work.commit)
    return shared is None or repository.is_ancestor(shared, start.head)
