"""The lines that someone else's run covered, from Cobertura XML or LCOV."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath
from xml.etree import ElementTree

from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.runners.junit import MAX_REPORT_BYTES, find_reports

# For each line that can run, whether it did.
Lines = dict[int, bool]
_Parts = tuple[str, ...]
# The paths that a report may mean by one file, and that file's lines.
_Entry = tuple[list[_Parts], Lines]
_HOW_TO_WRITE = "Give --coverage a report such as `coverage xml` or `vitest --coverage.reporter=lcov` writes."


def read_coverage(patterns: Sequence[str], tree_paths: Iterable[str]) -> dict[str, Lines]:
    """Return the lines of each file of the tree that a report holds. A line ran if any report says so."""
    tree = _Tree(tree_paths)
    by_path: dict[str, Lines] = {}
    for report in _find(patterns):
        for candidates, lines in _read(report):
            path = tree.find(candidates)
            if path is None:
                continue
            known = by_path.setdefault(path, {})
            for number, has_run in lines.items():
                known[number] = known.get(number, False) or has_run
    return by_path


class _Tree:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[_Parts]] = {}
        for path in paths:
            parts = PurePosixPath(path).parts
            self._by_name.setdefault(parts[-1], []).append(parts)

    def find(self, candidates: Sequence[_Parts]) -> str | None:
        """Return the file that a report means. Its paths may start above the repository, or inside it."""
        namesakes = self._by_name.get(candidates[0][-1], [])
        ends = [path for path in namesakes for parts in candidates if _ends_with(parts, path)]
        if ends:
            longest = max(map(len, ends))
            matches = {path for path in ends if len(path) == longest}
        else:
            matches = {path for path in namesakes for parts in candidates if _ends_with(path, parts)}
        # A guess between two files could report lines that did run.
        return "/".join(matches.pop()) if len(matches) == 1 else None


def _ends_with(parts: _Parts, end: _Parts) -> bool:
    return parts[-len(end) :] == end


def _find(patterns: Sequence[str]) -> list[Path]:
    reports = []
    for pattern in patterns:
        found = find_reports(pattern, Path())
        if not found:
            raise ReviewerError(
                f"There is no coverage report at {code(pattern)}. Run the tests first, or mend the path."
            )
        reports += found
    return reports


def _read(report: Path) -> list[_Entry]:
    shown = code(str(report))
    if report.stat().st_size > MAX_REPORT_BYTES:
        raise ReviewerError(f"{shown} is over {MAX_REPORT_BYTES // 2**20} MiB. Split it.")
    try:
        text = report.read_text("utf-8-sig").lstrip()
        entries = list(_cobertura(text) if text.startswith("<") else _lcov(text))
    except UnicodeError:
        raise ReviewerError(f"{shown} is not UTF-8 text. {_HOW_TO_WRITE}") from None
    except (ValueError, SyntaxError) as error:
        raise ReviewerError(f"{shown} cannot be read: {code(str(error), 120)}. {_HOW_TO_WRITE}") from None
    if not entries:
        raise ReviewerError(f"{shown} holds no file as Cobertura XML or LCOV. {_HOW_TO_WRITE}")
    return entries


def _cobertura(text: str) -> Iterator[_Entry]:
    root = ElementTree.fromstring(text)
    sources = [(source.text or "").strip() for source in root.iterfind("sources/source")]
    for element in root.iter("class"):
        name = element.get("filename")
        if not name or not _parts(name):
            continue
        lines = {}
        for line in element.iterfind("lines/line"):
            lines[int(line.get("number", ""))] = float(line.get("hits", "")) != 0
        yield [*(_parts(source, name) for source in sources), _parts(name)], lines


def _lcov(text: str) -> Iterator[_Entry]:
    parts: _Parts = ()
    lines: Lines = {}
    for row in text.splitlines():
        kind, _, value = row.strip().partition(":")
        if kind == "SF":
            parts = _parts(value)
            lines = {}
        elif kind == "DA":
            number, hits, *_ = value.split(",")
            lines[int(number)] = lines.get(int(number), False) or float(hits) != 0
        elif kind == "end_of_record" and parts:
            yield [parts], lines


def _parts(*pieces: str) -> _Parts:
    # The Windows flavour reads both kinds of slash, and a report may come from any system.
    return tuple(part for part in PureWindowsPath(*pieces).parts if part != "..")
