"""Retakes docs/images: the demo's comment, and a triage of this project's last changes.

Name `comment` or `triage` to retake only that one.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cmarkgfm import Options, github_flavored_markdown_to_html
from playwright.sync_api import sync_playwright

from tests.support.repository import Repo

IMAGES = Path(__file__).parents[1] / "docs/images"
CHANGES = 8
SEARCHED_COMMITS = 40
_COMMENT_PAGE = """<meta charset="utf-8"><style>
body {{ font: 14px/1.5 sans-serif; margin: 16px; color: #1f2328 }}
a {{ color: #0969da; text-decoration: none }}
code {{ background: #eff1f3; border-radius: 5px; padding: 2px 4px; font-size: 85% }}
pre {{ background: #f6f8fa; padding: 8px; margin: 6px 0; text-indent: 0 }}
pre code {{ background: none; padding: 0 }}
ul {{ list-style: none; padding: 0 }} li {{ margin: 6px 0 6px 24px; text-indent: -24px }}
</style>{}"""


def comment_page() -> str:
    demo = [sys.executable, Path(__file__).with_name("demo.py"), "--format=markdown"]
    markdown = subprocess.check_output(demo, text=True)
    return _COMMENT_PAGE.format(github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE))


def _replay(clone: Repo, commit: str, base: str) -> bool:
    clone.git("checkout", "--quiet", "--force", "--detach", base)
    identity = ["-c", "user.name=reviewer", "-c", "user.email=reviewer@invalid"]
    picked = subprocess.run(["git", *identity, "cherry-pick", commit], cwd=clone.path, capture_output=True)
    return picked.returncode == 0


def triage_page() -> str:
    with tempfile.TemporaryDirectory() as folder:
        clone, names = Repo(folder), []
        clone.git("clone", "--quiet", "--shared", IMAGES.parents[1], ".")
        latest = ("--no-merges", "--abbrev-commit", f"-{SEARCHED_COMMITS}", "HEAD", "--", "reviewer/*.py")
        *commits, base = clone.git("rev-list", *latest).split()
        # Each is replayed on an older commit, since the default branch has them all.
        for commit in commits:
            if len(names) < CHANGES and _replay(clone, commit, base):
                names.append(f"change/{commit}")
                clone.git("branch", names[-1])
        triage = [sys.executable, "-P", "-m", "reviewer", "triage", "--format=html", f"--base={base}", *names]
        return subprocess.check_output(triage, cwd=folder, text=True)


PICTURES = {"comment": (comment_page, 820), "triage": (triage_page, 1280)}


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        for name in sys.argv[1:] or PICTURES:
            make_html, width = PICTURES[name]
            page = browser.new_page(viewport={"width": width, "height": 100})
            page.set_content(make_html())
            page.screenshot(path=IMAGES / f"{name}.png", full_page=True)


if __name__ == "__main__":
    main()
