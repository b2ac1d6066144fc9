"""Links in the manual, and the pages that the source names, lead somewhere."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
SOURCE_FOLDERS = ("reviewer", "hooks", "github_app", "scripts", "benchmarks", ".github", "docs")
SOURCE_SUFFIXES = {".py", ".sh", ".toml", ".yml", ".html", ".json"}


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors_of(page):
    """GitHub lowers a heading, drops its punctuation and joins its words with hyphens."""
    headings = re.findall(r"^#+ (.+)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links():
    """Yield each file that refers to another, with the file and the anchor that it names."""
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
            yield page, page.parent / path if path else page, anchor

    sources = [ROOT / "action.yml"]
    for folder in SOURCE_FOLDERS:
        sources += [file for file in (ROOT / folder).rglob("*") if file.suffix in SOURCE_SUFFIXES]
    for source in sources:
        for path, anchor in re.findall(r"\b(docs/[\w/-]+\.md)#?([\w-]*)", source.read_text("utf-8")):
            yield source, ROOT / path, anchor


def test_every_link_resolves():
    found = list(links())
    assert {".md", ".py"} <= {source.suffix for source, _, _ in found}

    broken = []
    for source, target, anchor in found:
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{source.relative_to(ROOT)}: {target.name}#{anchor}")
    assert broken == []
