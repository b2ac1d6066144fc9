"""New files that were part of the work, and are no part of the result."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from reviewer.model.hit import WHOLE_CHANGE, Hit
from reviewer.model.results import Severity
from reviewer.prose import code
from reviewer.reading.reading import Reading
from reviewer.reading.search import TEXT_FILES, times_named
from reviewer.reading.source import SourceFile

_LEFTOVER = re.compile(
    r"(\.(bak\d*|backup|orig|rej|old|tmp|sw[op]|pyc)|~)$|^(\.DS_Store|Thumbs\.db|nohup\.out|\.coverage)$"
    r"|^\.aider\.(chat|input)\.history|^=\d"
)
_OUTPUT = re.compile(r"\.(log|diff|patch)$|(^|_)(out(put)?|results?|debug|te?mp|log)\d*\.(txt|json)$")
_COPY = re.compile(r"(.+?)[ _.-](old|backup|bak|copy|orig(inal)?|fixed)( ?\d+)?")
_SCRIPT = re.compile(
    r"(debug|repro(duce|duction)?|scratch|te?mp|untitled|(quick|simple|manual|minimal)_test)(\d*$|_)"
    r"|.*_(debug|repro|scratch|te?mp)$"
)
_PROBE = re.compile(r"(verify|check|fix|try|demo|validate|investigate)_|.*_demo$")
_TEST = re.compile(r"test(_|\d*$)|.*_test$")
_NOTES = re.compile(
    r"(^|_)(summary|analysis|findings|investigation|plan|progress|report|scratch(pad)?|handoff|fix(es)?"
    r"|implementation(_notes)?|completed?|pr_(description|body)|commit_(message|msg))$|^(notes|plan_.*)$"
)
_WORK_FOLDER = re.compile(r"\.?(scratch|te?mp|pr|agent_tmp)/")
_NOTES_OF_A_HABIT = 3


def check(reading: Reading) -> Iterator[Hit]:
    # In a first commit, everything is new and nothing shows what the project's habits are.
    if len(reading.change.base.tree) == 0:
        return
    suspects = _suspects(reading)
    paths = _not_referred_to(list(suspects), reading)
    paths.sort(key=lambda path: suspects[path] == "low")
    for path in paths:
        yield Hit(
            check="scratch-file",
            severity=suspects[path],
            path=path,
            line=None,
            title="Scratch file",
            message=f"{code(path)} looks like a working file that nothing in the project refers to.",
            subject=code(path),
            group=WHOLE_CHANGE,
            key=tuple(paths),
        )


def _suspects(reading: Reading) -> dict[str, Severity]:
    suspects = {}
    for file in reading.files:
        if file.status not in ("added", "renamed") or file.role == "vendored":
            continue
        if file.status == "renamed" and _grade_name(file.old_path, file, reading):
            continue
        severity = _grade_name(file.path, file, reading)
        if severity and not reading.roles.is_sample(file.path):
            suspects[file.path] = severity
    return suspects


def _not_referred_to(paths: list[str], reading: Reading) -> list[str]:
    names = set()
    for place in map(PurePosixPath, paths):
        names.add(place.name)
        if place.suffix == ".py":
            names.add(place.stem)
    searchable = [name for name in names if name.isprintable()]
    for holder in set(reading.head_files_holding(searchable, *TEXT_FILES)) - set(paths):
        text = reading.version(reading.change.head, holder).text
        paths = [path for path in paths if not _refers_to(path, text)]
    return paths


def _refers_to(path: str, text: str) -> bool:
    place = PurePosixPath(path)
    if times_named(place.name, text):
        return True
    module = re.escape(place.stem)
    import_or_entry_point = rf"(from|import|-m) [\w.]{{0,200}}\b{module}\b|\b{module}:\w"
    return place.suffix == ".py" and re.search(import_or_entry_point, text) is not None


def _grade_name(path: str, file: SourceFile, reading: Reading) -> Severity | None:
    """Say how much a path looks like that of a working file."""
    place = PurePosixPath(path)
    stem = _plain_stem(place)
    is_at_root = "/" not in path
    if _LEFTOVER.search(place.name):
        may_be_test_data = file.role == "test" and place.suffix in (".old", ".orig", ".tmp")
        return "low" if may_be_test_data else "medium"
    if _WORK_FOLDER.match(path) and not place.name.startswith(".git"):
        return "low" if place.parts[0] in reading.change.base else "medium"
    must_be_named = file.language and not file.language.conventions.builds_whole_folders
    if must_be_named and file.role != "test" and _is_copy(place, reading):
        return "medium"
    if _is_note(place):
        if is_at_root:
            return "low" if _keeps_notes_at_root(reading) else "medium"
        return "low" if place.stem.isupper() and not path.startswith((".", "doc")) else None
    if is_at_root and _OUTPUT.search(place.name):
        return "medium"
    if place.suffix not in (".py", ".sh", ".js", ".ts", ".ipynb"):
        return None
    if is_at_root:
        return _grade_script_at_root(stem, place.suffix, reading)
    if not _SCRIPT.match(stem) or _TEST.match(stem):
        return None
    is_module = str(place.with_name("__init__.py")) in reading.change.head and file.role != "test"
    return None if is_module else "low"


def _plain_stem(place: PurePosixPath) -> str:
    return place.stem.lower().replace("-", "_")


def _is_note(place: PurePosixPath) -> bool:
    stem = _plain_stem(place)
    return (
        place.suffix in (".md", ".txt") and bool(_NOTES.search(stem)) and not stem.startswith("requirements")
    )


def _keeps_notes_at_root(reading: Reading) -> bool:
    notes = [name for name, _ in reading.change.base.entries("") if _is_note(PurePosixPath(name))]
    return len(notes) >= _NOTES_OF_A_HABIT


def _is_copy(place: PurePosixPath, reading: Reading) -> bool:
    copy = _COPY.fullmatch(place.stem)
    return copy is not None and str(place.with_name(copy[1] + place.suffix)) in reading.change.head


def _grade_script_at_root(stem: str, suffix: str, reading: Reading) -> Severity | None:
    if _SCRIPT.match(stem):
        return "medium"
    if _TEST.match(stem) and suffix == ".py":
        return "medium" if _keeps_tests_elsewhere(reading) else None
    return "low" if _PROBE.match(stem) else None


def _keeps_tests_elsewhere(reading: Reading) -> bool:
    names = {name for name, _ in reading.change.base.entries("")}
    tests_at_root = [name for name in names if name.endswith(".py") and _TEST.match(name.removesuffix(".py"))]
    return bool(names & {"tests", "test", "testing"}) and len(tests_at_root) < 3
