"""Links to lines on GitHub."""

from urllib.parse import quote

# GitHub shows these rendered, without line numbers, unless it is asked for the plain file.
_RENDERED_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".csv", ".tsv", ".ipynb", ".svg")
_MAX_URL = 1_000


def link_to_lines(
    repository_url: str | None, commit: str, path: str, line: int | None, end_line: int | None
) -> str | None:
    # A browser would follow ".." out of the repository.
    if not repository_url or ".." in path.split("/"):
        return None
    try:
        quoted = quote(path, errors="surrogateescape")
    except UnicodeEncodeError:
        return None
    url = f"{quote(repository_url.rstrip('/'), safe=':/%')}/blob/{commit}/{quoted}"
    if line:
        url += "?plain=1" if path.lower().endswith(_RENDERED_SUFFIXES) else ""
        url += f"#L{line}-L{end_line}" if end_line and end_line > line else f"#L{line}"
    # The cap keeps what stands above a comment's fold within GitHub's limit.
    return url if len(url) <= _MAX_URL else None
