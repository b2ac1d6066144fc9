"""Finding the marks of AI authorship on a change."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from reviewer.authorship.agents import AI_LABELS, KNOWN_AGENTS, SHARED_NAMES, TRAILER_WORDS, UNNAMED_TOOL
from reviewer.git.change import Change
from reviewer.git.history import Commit, annotated_commits, commits_of
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Authorship
from reviewer.prose import code
from reviewer.settings import Agent

_TRAILER = re.compile(r"^[ \t]*(co-authored-by|assisted-by|generated-by|ai-assisted):(.*)$", re.I | re.M)
_ADDRESS = re.compile(r"(?<![^\s<(])[^\s<>()@]+@[^\s<>(),;]+")
_BOT_ADDRESS = re.compile(r"(?:\d+\+)?(.+\[bot\])@users\.noreply\.github\.com")
_CODEX_TASK = re.compile(r"chatgpt\.com/codex/(cloud/)?tasks/")
# Quotations, a template's hints and empty boxes, and review bots' summaries do not say who wrote the code.
_NOT_THE_AUTHOR = re.compile(
    r"<!--[^>]{0,80}(auto-generated|CURSOR_SUMMARY|badge-begin).*?(<!--[^>]{0,20}(end|/CURSOR)[^>]*>|\Z)"
    r"|<!--.*?(-->|\Z)|^```.*?(^```|\Z)|^~~~.*?(^~~~|\Z)|^[ \t]*(>|[-*+] \[ \])[^\n]*",
    re.I | re.M | re.S,
)
_DENIAL = re.compile(r"\W*($|(no|not|none|false|n/a|0|yes ?[/|] ?no)\b)", re.I)
_PRODUCT_WORD = r"\b(code|opus|sonnet|haiku|ai|agent|anthropic|google|\d+)\b"
# What may stand before a footer: an emoji, emphasis, a ticked box.
_DECORATION = r"^(?:[^\w\n]|_|(?<=\[)x)*"

# A tool, and the evidence for it.
Mark = tuple[str, str]


def find_authorship(
    change: Change, branch: str | None, pull_request: PullRequest | None, more_agents: Sequence[Agent] = ()
) -> Authorship:
    agents = (*more_agents, *KNOWN_AGENTS)
    noted = annotated_commits(change.repository, "refs/notes/ai")
    in_commits: Counter[Mark] = Counter()
    for commit in commits_of(change):
        found = list(_commit_marks(commit, agents))
        if commit.id in noted:
            found.append((found[0][0] if found else UNNAMED_TOOL, "a git-ai note"))
        in_commits.update(list(dict.fromkeys(found)))
    marks = [
        (tool, f"{what} in {'a commit' if commits == 1 else f'{commits:,} commits'}")
        for (tool, what), commits in in_commits.items()
    ]
    if pull_request:
        marks += _pull_request_marks(pull_request, agents)
        branch = pull_request.head_branch or branch
    if branch:
        marks += [
            (a.name, f"the branch name {code(branch)}") for a in agents if branch.startswith(a.branches)
        ]
    tools = dict.fromkeys(tool for tool, _ in marks)
    return Authorship(
        ai=bool(marks),
        tools=tuple(tool for tool in tools if tool != UNNAMED_TOOL),
        evidence=tuple(dict.fromkeys(evidence for _, evidence in marks)),
    )


def _commit_marks(commit: Commit, agents: Sequence[Agent]) -> Iterator[Mark]:
    if tool := _tool_at(commit.author_email, agents):
        yield tool, f"author {code(commit.author_email)}"
    if commit.author_name.endswith(" (aider)"):
        yield "aider", "an author name ending in `(aider)`"
    if commit.message.startswith("aider: "):
        yield "aider", "a subject starting with `aider:`"
    yield from _text_marks(commit.message, agents)


def _pull_request_marks(pull_request: PullRequest, agents: Sequence[Agent]) -> Iterator[Mark]:
    for agent in agents:
        if _among(pull_request.author, agent.logins):
            yield agent.name, f"the pull request's author {code(pull_request.author)}"
    for label in pull_request.labels:
        for agent in (*agents, Agent(name=UNNAMED_TOOL, labels=AI_LABELS)):
            if _among(label, agent.labels):
                yield agent.name, f"the label {code(label)}"
    for tool, what in _text_marks(_NOT_THE_AUTHOR.sub("", pull_request.body), agents):
        yield tool, f"{what} in the description"


def _text_marks(text: str, agents: Sequence[Agent]) -> Iterator[Mark]:
    for key, value in _TRAILER.findall(text):
        key, value = key.lower(), value.strip()
        addresses = _ADDRESS.findall(value)
        known = [(tool, address) for address in addresses if (tool := _tool_at(address, agents))]
        if key == "co-authored-by":
            yield from ((tool, f"co-author {code(address)}") for tool, address in known)
            continue
        if _DENIAL.match(value):
            continue
        tool = known[0][0] if known else None if addresses else _tool_named(value, agents)
        if key == "ai-assisted":
            tool = tool or UNNAMED_TOOL
        if tool:
            yield tool, f"the trailer {code(f'{key}: {value}', 80)}"
    for agent in agents:
        for footer in agent.footers:
            if re.search(_DECORATION + re.escape(footer), text, re.I | re.M):
                yield agent.name, f"the footer {code(footer)}"
    if _CODEX_TASK.search(text):
        yield "codex", "a link to a Codex task"


def _tool_at(address: str, agents: Sequence[Agent]) -> str | None:
    bot = _BOT_ADDRESS.fullmatch(address.lower())
    for agent in agents:
        if _among(address, agent.addresses) or (bot and _among(bot[1], agent.logins)):
            return agent.name
    return None


def _tool_named(value: str, agents: Sequence[Agent]) -> str | None:
    value = value.lower()
    for word, tool in {**{agent.name.lower(): agent.name for agent in agents}, **TRAILER_WORDS}.items():
        pattern = rf"\b{re.escape(word)}\b"
        if word in SHARED_NAMES:
            pattern = rf"^{word}$|(?<![@-]){pattern}\W+{_PRODUCT_WORD}|{_PRODUCT_WORD} {pattern}"
        if re.search(pattern, value):
            return tool
    return None


def _among(value: str, known: Sequence[str]) -> bool:
    return value.lower() in map(str.lower, known)
