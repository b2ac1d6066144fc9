"""Answering a coding agent that is about to stop. Whatever goes wrong here, it may stop."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from hooks.agent_settings import stop_hook_of
from hooks.agents import Agent, Answer, Event, Moment
from hooks.clock import OutOfTime
from hooks.conversation import Conversation, Memory, Start
from hooks.faults import explain
from reviewer.errors import ReviewerError
from reviewer.git.reflog import count_moves
from reviewer.git.repository import Repository
from reviewer.git.uncommitted import Work, record_work
from reviewer.prose import code

if TYPE_CHECKING:
    from hooks.problems import Problem

MAX_ROUNDS = 3


def answer(agent: Agent, moment: Moment, given: bytes) -> Answer:
    try:
        event = _read_event(given)
        # The user cancelled the turn, or the model failed.
        if event.status != "completed":
            return Answer()
        repository = _repository_of(agent, event)
        memory = Memory(repository, agent.name, event.conversation)
        conversation = memory.recall()
        if moment == "start":
            # An agent starts again when it resumes or shortens a conversation.
            memory.keep(conversation or _begin(repository, agent))
            return Answer()
        conversation = conversation or Conversation(hook=stop_hook_of(repository, agent))
        if not conversation.was_sent_back and not event.stop_hook_active:
            conversation.rounds = 0
        reply = _Stop(repository, agent, conversation).answer()
        conversation.was_sent_back = reply.reason is not None
        memory.keep(conversation)
        return reply
    except Exception as error:
        return _not_checked(error)


def _not_checked(error: Exception) -> Answer:
    return Answer(for_user=f"reviewer: the agent's work is not checked. {explain(error)}")


def _read_event(given: bytes) -> Event:
    try:
        return msgspec.json.decode(given.decode("utf-8-sig"), type=Event)
    except ValueError as error:
        raise ReviewerError(
            f"The agent's JSON cannot be read: {code(str(error))}. "
            "By hand, run `reviewer review --uncommitted`."
        ) from None


def _repository_of(agent: Agent, event: Event) -> Repository:
    """The agent's folder follows its `cd`, perhaps into a submodule or a clone inside the project."""
    found = Repository.open(event.folder)
    if found.work_tree is None or Memory(found, agent.name, event.conversation).recall():
        return found
    for folder in found.work_tree.parents:
        with suppress(ReviewerError, OSError):
            if not (folder / ".git").exists():
                continue
            outer = Repository.open(folder)
            # A linked worktree inside the project is where the work itself has moved.
            if outer.common_dir == found.common_dir:
                break
            if Memory(outer, agent.name, event.conversation).recall():
                return outer
    return found


def _begin(repository: Repository, agent: Agent) -> Conversation:
    work = record_work(repository, "working-copy")
    start = Start(work.commit, work.tree, work.head, count_moves(repository))
    return Conversation(start=start, hook=stop_hook_of(repository, agent), finished_tree=work.tree)


class _Stop:
    """One attempt to stop. It updates the conversation as it goes."""

    def __init__(self, repository: Repository, agent: Agent, conversation: Conversation) -> None:
        self._repository = repository
        self._agent = agent
        self._conversation = conversation

    def answer(self) -> Answer:
        conversation = self._conversation
        work = record_work(self._repository, "working-copy")
        untold, conversation.untold = conversation.untold, None
        hook = stop_hook_of(self._repository, self._agent)
        is_hook_edited = bool(conversation.hook) and hook != conversation.hook
        is_news = is_hook_edited and "hook" not in conversation.shown
        if work.tree == conversation.finished_tree and not is_news:
            return Answer(for_user=untold)
        conversation.finished_tree = work.tree
        try:
            return self._review(work, is_hook_edited)
        except Exception as error:
            # Caught here too, so that the tree is remembered and the next turn does not repeat this.
            return _not_checked(error)

    def _review(self, work: Work, is_hook_edited: bool) -> Answer:
        # Loading the pipeline takes longer than all of a turn that changed nothing.
        from hooks.agent_work import AgentWork
        from hooks.problems import Problem, problems_in
        from reviewer.report import summary

        conversation = self._conversation
        problems = []
        if is_hook_edited:
            place = f" ({code(self._agent.settings_file)})"
            evidence = "The settings of the hook that checks your work changed in this conversation."
            problems.append(
                Problem(None, frozenset({"hook"}), "Stop hook edited", place, evidence, "Put them back.")
            )
        task = AgentWork(self._repository, work, conversation)
        if task.is_empty:
            conversation.failing = ()
            return self._decide(problems, [])
        try:
            problems += task.check()
            if self._to_send(problems):
                # The tests have still to run, even if the agent leaves the tree as it is.
                conversation.finished_tree = None
                return self._decide(problems, [])
            review = task.test()
        except OutOfTime:
            late = f"Time ran out (`hook_timeout` is {task.seconds:g} s), so the tests are unconfirmed."
            return self._decide(problems, [late])

        if review.tests.status == "failed":
            conversation.failing = review.tests.failed
            conversation.failing_commit = work.commit
        elif review.tests.status == "passed":
            conversation.failing = ()
            # If one of them fails again, that is a new failure.
            conversation.sent = {key for key in conversation.sent if not key.startswith("test-failed:")}
        remarks = summary.incomplete_sentences(review.incomplete)
        if review.tests.status != "passed":
            remarks.insert(0, summary.tests_sentence(review.tests, work.commit, "working-copy"))
        # Of two with the same keys, the later has the tests' evidence.
        by_keys = {problem.keys: problem for problem in [*problems, *problems_in(review)]}
        return self._decide(list(by_keys.values()), remarks)

    def _to_send(self, problems: "list[Problem]") -> "list[Problem]":
        if self._conversation.rounds >= MAX_ROUNDS:
            return []
        return [each for each in problems if each.remedy and not each.keys <= self._conversation.sent]

    def _decide(self, problems: "list[Problem]", remarks: list[str]) -> Answer:
        """Send the agent back for what is new to it. Otherwise tell the user what is new to them."""
        from hooks.problems import left_sentence, reason_for

        conversation = self._conversation
        unseen = [each for each in problems if not each.keys <= conversation.shown]
        said = " ".join(filter(None, [*remarks, left_sentence(unseen)]))
        for_user = f"reviewer: {said} See `reviewer review --uncommitted`." if said else None
        to_send = self._to_send(problems)
        if not to_send:
            conversation.shown.update(*(each.keys for each in unseen))
            return Answer(for_user=for_user)
        reason, told = reason_for(to_send)
        conversation.sent.update(*(each.keys for each in told))
        conversation.rounds += 1
        conversation.untold = for_user
        return Answer(reason)
