import pytest

from reviewer.authorship.marks import find_authorship
from reviewer.git.repository import Repository
from reviewer.measurement.changes import find_change
from reviewer.model.pull_request import PullRequest
from reviewer.model.results import Authorship
from reviewer.settings import read_settings

GH = "@users.noreply.github.com"
ADDRESSES = {
    "noreply@anthropic.com": "claude-code",
    "claude@anthropic.com": "claude-code",
    f"41898282+claude[bot]{GH}": "claude-code",
    f"198982749+Copilot{GH}": "copilot",
    f"223556219+Copilot{GH}": "copilot",
    "noreply@openai.com": "codex",
    f"1+chatgpt-codex-connector[bot]{GH}": "codex",
    "cursoragent@cursor.com": "cursor",
    f"1+devin-ai-integration[bot]{GH}": "devin",
    "openhands@all-hands.dev": "openhands",
    f"1+google-labs-jules[bot]{GH}": "jules",
    "aider@aider.chat": "aider",
    "noreply@aider.dev": "aider",
    "noreply@aider.chat": "aider",
    "noreply@opencode.ai": "opencode",
    "oz-agent@warp.dev": "warp",
    "amp@ampcode.com": "amp",
    f"gemini-cli[bot]{GH}": "gemini",
    f"1+factory-droid[bot]{GH}": "factory-droid",
    f"1+codegen-sh[bot]{GH}": "codegen",
    "copilot@github.com": "copilot",
    "ai@cursor.sh": "cursor",
    "qwen-coder@alibabacloud.com": "qwen-code",
    "crush@charm.land": "crush",
    "vibe@mistral.ai": "mistral-vibe",
}
OTHER_ADDRESSES = [
    *("someone@anthropic.com", "someone@openai.com", "jean-claude@anthropic.com", "devin@example.com"),
    *("noreply@anthropic.com.example.com", f"1+claude{GH}", f"175728472+Copilot{GH}"),
    f"41898282+github-actions[bot]{GH}",
    *(f"1+{bot}[bot]{GH}" for bot in ("dependabot", "renovate", "pre-commit-ci")),
    *(f"1+{bot}[bot]{GH}" for bot in ("coderabbitai", "cubic-dev-ai", "gemini-code-assist")),
]
LINES = {
    "🤖 Generated with [Claude Code](https://example.com)": ("claude-code",),
    "- [x] Generated with Claude Code": ("claude-code",),
    "Claude-Session: 1234": ("claude-code",),
    "CO-AUTHORED-BY: Claude NoReply@Anthropic.com": ("claude-code",),
    "[Task](https://chatgpt.com/codex/tasks/task_1)": ("codex",),
    "Made-with: Cursor": ("cursor",),
    "Assisted-by: Claude": ("claude-code",),
    "Assisted-by: Claude:claude-opus-4 sparse": ("claude-code",),
    "Assisted-by: ClaudeCode:claude-opus-4": ("claude-code",),
    "💘 Generated with Crush": ("crush",),
    "Assisted-by: Google Jules": ("jules",),
    "Generated-by: GitHub Copilot": ("copilot",),
    "Assisted-by: ChatGPT": (),
    "AI-assisted: yes": (),
}
OTHER_LINES = [
    "Add a client for Claude Code, Copilot and chatgpt.com/codex",
    "Ignore files generated with Claude Code",
    "Co-authored-by: Claude <claude@example.com>",
    *("Assisted-by: Claude Example", "Assisted-by: Jean-Claude", "Assisted-by: Devin Example (@devin99)"),
    *("Assisted-by: Jules <jules@example.com>", "Assisted-by: none", "Assisted-by: none, not even Copilot"),
    *("Generated-by: scripts/codegen.py", "Generated-by: swagger-codegen 3.0"),
    *("AI-assisted: no", "AI-assisted: No.", "AI-assisted: <yes/no>", "AI-assisted:"),
]
FOOTER = "Generated with [Claude Code]"


@pytest.fixture
def marks(repo):
    repo.commit({})
    repo.branch()

    def find(branch=None, agents=(), **pull_request):
        change = find_change(Repository.open(repo.path), "main", "HEAD")
        pull_request = PullRequest(number=1, **pull_request) if pull_request else None
        return find_authorship(change, branch, pull_request, agents)

    return find


@pytest.mark.parametrize(("address", "tool"), ADDRESSES.items())
def test_an_agents_address_counts_as_author_and_as_co_author(repo, marks, address, tool):
    repo.commit({}, f"Fix\n\nCo-authored-by: Name <{address}>", author=f"Name <{address}>")
    evidence = (f"author `{address}` in a commit", f"co-author `{address}` in a commit")
    assert marks() == Authorship(ai=True, tools=(tool,), evidence=evidence)


def test_people_and_other_bots_do_not_count(repo, marks):
    for address in OTHER_ADDRESSES:
        repo.commit({}, f"Fix\n\nCo-authored-by: Devin <{address}>", author=f"Claude <{address}>")
    assert marks() == Authorship()


@pytest.mark.parametrize(("line", "tools"), LINES.items())
def test_a_line_counts_in_a_description_and_in_a_message(repo, marks, line, tools):
    in_description = marks(body=f"Fix\r\n\r\n{line}\r\n")
    repo.commit({}, f"Fix\n\n{line}")
    assert [(found.ai, found.tools) for found in (in_description, marks())] == [(True, tools)] * 2


def test_look_alike_lines_do_not_count(repo, marks):
    text = "\n".join(["Fix", "", *OTHER_LINES])
    repo.commit({}, text)
    assert marks(body=text) == Authorship()


@pytest.mark.parametrize(
    "quoted",
    [
        f"> {FOOTER}",
        f"- [ ] {FOOTER}",
        f"```\n{FOOTER}\n```",
        f"~~~\n{FOOTER}\n~~~",
        f"<!--\n{FOOTER}\n-->",
        f"<!-- auto-generated summary -->\n{FOOTER}\n<!-- end of auto-generated summary -->",
        f"<!-- CURSOR_SUMMARY -->\n{FOOTER}\n<!-- /CURSOR_SUMMARY -->",
    ],
)
def test_only_the_authors_own_part_of_a_description_counts(marks, quoted):
    assert marks(body=f"{quoted}\nMade-with: Cursor").tools == ("cursor",)


@pytest.mark.parametrize(
    ("facts", "tools"),
    [
        ({"branch": "claude/fix"}, ("claude-code",)),
        *(({"head_branch": f"{t}/fix"}, (t,)) for t in ("copilot", "codex", "cursor", "devin", "openhands")),
        ({"author": "Copilot"}, ("copilot",)),
        ({"author": "copilot-swe-agent[bot]"}, ("copilot",)),
        ({"labels": ("Codex",)}, ("codex",)),
        ({"labels": ("bug", "ai-generated")}, ()),
    ],
)
def test_a_branch_an_author_or_a_label_counts(marks, facts, tools):
    found = marks(**facts)
    assert (found.ai, found.tools, len(found.evidence)) == (True, tools, 1)


@pytest.mark.parametrize(
    "facts",
    [
        *({"branch": name} for name in ("gemini-cache", "cursor-position", "fix/claude/client")),
        *({"author": login} for login in ("devin", "claude", "dependabot[bot]", "github-actions[bot]")),
        {"labels": ("claude", "ai"), "title": "Support Claude Code"},
    ],
)
def test_their_look_alikes_do_not(marks, facts):
    assert marks(**facts) == Authorship()


def test_aider_counts_as_author_but_not_as_committer(repo, marks, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_NAME", "Test (aider)")
    repo.commit({}, "Document aider: its flags")
    assert not marks().ai
    repo.commit({}, author="Test (aider) <test@example.com>")
    repo.commit({}, "aider: Fix the sum")
    found = marks()
    assert (found.tools, len(found.evidence)) == (("aider",), 2)


def test_a_git_ai_note_counts(repo, marks):
    repo.commit({})
    repo.git("notes", "add", "-m", "An ordinary note")
    assert not marks().ai
    repo.git("notes", "--ref=ai", "add", "-m", "{}")
    assert marks() == Authorship(ai=True, evidence=("a git-ai note in a commit",))


def test_marks_merged_in_from_the_base_are_not_the_changes(repo, marks):
    repo.commit({"a.txt": "a"})
    repo.git("checkout", "main")
    repo.commit({"b.txt": "b"}, f"Fix\n\n{FOOTER}")
    repo.git("checkout", "feature")
    repo.git("merge", "--no-edit", "main")
    assert marks() == Authorship()


def test_a_review_shows_its_evidence_and_never_says_human(repo):
    repo.change({}, {})
    assert "No AI mark found." in repo.cli("review", "--no-tests", "--details").stdout
    repo.branch("cursor/fix")
    for _ in range(2):
        repo.commit({}, "Fix\n\nMade-with: Cursor")
    assert repo.review(tests=False).authorship.evidence == (
        "the footer `Made-with: Cursor` in 2 commits",
        "the branch name `cursor/fix`",
    )


OWN_AGENT = b"""
[[agents]]
name = "acme"
addresses = ["agent@example.com"]
logins = ["acme[bot]"]
branches = ["acme/"]
labels = ["by-acme"]
footers = ["[acme] made this"]
"""


@pytest.mark.parametrize(
    "facts",
    [
        {"body": "Co-authored-by: Agent <agent@example.com>"},
        {"body": f"Co-authored-by: Agent <7+acme[bot]{GH}>"},
        {"body": "Assisted-by: Acme 2"},
        {"body": "_[acme] made this_"},
        {"author": "acme[bot]"},
        {"branch": "acme/fix"},
        {"labels": ("by-acme",)},
    ],
)
def test_the_agents_setting_adds_every_kind_of_mark(marks, tmp_path, facts):
    assert not marks(**facts).ai
    (tmp_path / "reviewer.toml").write_bytes(OWN_AGENT)
    assert marks(agents=read_settings(tmp_path).agents, **facts).tools == ("acme",)


def test_a_review_knows_the_projects_agents_beside_the_usual_ones(repo):
    repo.change({"reviewer.toml": OWN_AGENT}, {}, f"Fix\n\n[acme] made this\n{FOOTER}")
    assert repo.review(tests=False).authorship.tools == ("acme", "claude-code")
