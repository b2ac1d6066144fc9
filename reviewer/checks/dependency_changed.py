"""New packages, major versions, overrides, and new sources."""

import re
from collections.abc import Iterator, Sequence

from reviewer.dependencies.compare import News, news_in
from reviewer.dependencies.declared import Unreadable
from reviewer.dependencies.files import is_lock_file, is_manifest, read_declared, text_at
from reviewer.matching import grouped
from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.model.results import Incomplete
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading
from reviewer.reading.source import SourceFile

_MAX_NAMED = 5
_FIXTURE = re.compile(r"(^|/)(_*fixtures?_*|test_?data|templates?|node_modules|_?vendor|third_party)/|\{\{")
_NOT_SHIPPED = re.compile(r"(^|/)(tests?|e2e|docs?|examples?|samples?|demos?|bench\w*|scripts|\.\w+)/")


def check(reading: Reading) -> Iterator[Hit | Incomplete]:
    change = reading.change
    told = set()
    for file in _files_to_read(reading):
        try:
            old = read_declared(change.base, file.old_path)
            new = read_declared(change.head, file.path)
        except Unreadable:
            why = "a manifest is too large, or does not parse, before or after the change"
            yield Incomplete(what="the check `dependency-changed`", why=why, paths=(file.path,))
            continue
        untold = []
        for news in news_in(file.path, old, new, reading):
            subject = news.kind, news.name.lower()
            if subject not in told:
                told.add(subject)
                untold.append(news)
        if untold:
            yield _hit(file, untold, reading)


def _files_to_read(reading: Reading) -> list[SourceFile]:
    """Each piece of news is told once, so the files that matter most come first."""
    files = []
    for file in reading.files:
        if (is_manifest(file.path) or is_lock_file(file.path)) and not _FIXTURE.search(file.path):
            files.append(file)
    return sorted(
        files, key=lambda file: (is_lock_file(file.path), not _is_shipped(file), "dev" in file.path)
    )


def _is_shipped(file: SourceFile) -> bool:
    return _NOT_SHIPPED.search(file.path) is None


def _hit(file: SourceFile, all_news: list[News], reading: Reading) -> Hit:
    all_news = sorted(all_news, key=lambda news: news.is_for_development)
    first = all_news[0]
    is_grave = first.kind == "source" or (_is_shipped(file) and not first.is_for_development)
    kinds = grouped(all_news, lambda news: (news.kind, news.is_for_development))
    message = " ".join(map(_sentence, kinds))
    return Hit(
        check="dependency-changed",
        severity="medium" if is_grave else "low",
        path=file.path,
        line=_line_naming(first, file, reading),
        title="Dependencies changed",
        message=message,
        subject=code(first.name),
        reason=message,
        group=WHOLE_CHANGE,
        key=("dependencies",),
        member_key=" ".join(sorted(f"{news.kind}:{news.name}" for news in all_news)),
    )


def _sentence(alike: Sequence[News]) -> str:
    first = alike[0]
    named = listing([_described(news) for news in alike], _MAX_NAMED)
    purpose = " for development" if first.is_for_development else ""
    if first.kind == "source":
        return f"Installs from {named}, which is new to the project."
    if first.kind == "override":
        return f"Overrides the version of {named}."
    if first.kind == "package":
        return f"Adds {named}{purpose}."
    return f"Changes the major version of {named}{purpose}."


def _described(news: News) -> str:
    if news.kind == "major":
        return f"{code(news.name)} ({news.old} to {news.new})"
    if news.kind == "override" and news.new:
        return f"{code(news.name)} ({code(news.new, 40)})"
    return code(news.name)


def _line_naming(news: News, file: SourceFile, reading: Reading) -> int | None:
    """Prefer a line that the change wrote. In a lock file, a version has the line below its name."""
    # A manifest may give a repository without its host.
    word = news.name.partition("/")[2] if news.kind == "source" and "/" in news.name else news.name
    pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])", re.IGNORECASE)
    lines = text_at(reading.change.head, file.path).split("\n")
    naming = [number for number, line in enumerate(lines, 1) if pattern.search(line)]
    candidates = [*naming, *(number + 1 for number in naming)]
    written = [number for number in candidates if number in file.added_lines]
    return next(iter(written or naming), None)
