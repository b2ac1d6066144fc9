"""New files that were part of the work, and are no part of the result."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from reviewer.languages.python.checks.head_tree import OTHER_TEXT, head_tree, times_named
from reviewer.measurement.samples import is_sample
from reviewer.model.outline import fingerprint
from reviewer.model.results import Finding, Severity
from reviewer.prose import code, listing
from reviewer.reading.reading import Reading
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


def check(reading: Reading) -> Iterator[Finding]:
    # In a first commit, everything is new and nothing shows what the project's habits are.
    if not len(reading.change.base.tree):
        return
    suspects = {
        file.path: severity
        for file in reading.files
        if file.status in ("added", "renamed") and file.role != "vendored" and not is_sample(file.path)
        if (severity := _suspicion(file.path, file, reading))
        if file.status == "added" or not _suspicion(file.old_path, file, reading)
    }
    if not suspects:
        return
    head = head_tree(reading)
    holders = reading.head_files_holding(
        {word for path in suspects for word in _words_for(path)}, "*.py", *OTHER_TEXT
    )
    texts = [head.text(path) for path in holders if path not in suspects]
    left = [path for path in suspects if not any(_refers_to(path, text) for text in texts)]
    if not left:
        return
    left.sort(key=lambda path: suspects[path] == "low")
    subject = "looks like a working file" if len(left) == 1 else "look like working files"
    yield Finding(
        check="scratch-file",
        severity=suspects[left[0]],
        path=left[0],
        line=None,
        title="Scratch file",
        message=f"{listing([code(path) for path in left])} {subject} that nothing in the project refers to.",
        question="Was this meant to be committed?",
        fingerprint=fingerprint(*left),
    )


def _words_for(path: str) -> list[str]:
    place = PurePosixPath(path)
    words = [place.name, place.stem] if place.suffix == ".py" else [place.name]
    return [word for word in words if word.isprintable()]


def _refers_to(path: str, text: str) -> bool:
    place = PurePosixPath(path)
    stem = re.escape(place.stem)
    imported = rf"(from|import|-m) [\w.]{{0,200}}\b{stem}\b|\b{stem}:\w"
    return bool(times_named(place.name, text) or (place.suffix == ".py" and re.search(imported, text)))


def _suspicion(path: str, file: SourceFile, reading: Reading) -> Severity | None:
    place, head = PurePosixPath(path), reading.change.head
    stem, at_root = place.stem.lower().replace("-", "_"), "/" not in path
    if _LEFTOVER.search(place.name):
        return "low" if file.role == "test" and place.suffix in (".old", ".orig", ".tmp") else "medium"
    if _WORK_FOLDER.match(path) and not place.name.startswith(".git"):
        return "low" if place.parts[0] in reading.change.base else "medium"
    copy = _COPY.fullmatch(place.stem)
    if (
        copy
        and file.language
        and file.role != "test"
        and str(place.with_name(copy[1] + place.suffix)) in head
    ):
        return "medium"
    if place.suffix in (".md", ".txt") and _NOTES.search(stem) and not stem.startswith("requirements"):
        if at_root:
            return "medium"
        return "low" if place.stem.isupper() and not path.startswith((".", "doc")) else None
    if at_root and _OUTPUT.search(place.name):
        return "medium"
    if place.suffix not in (".py", ".sh", ".js", ".ts", ".ipynb"):
        return None
    if not at_root:
        is_module = str(place.with_name("__init__.py")) in head and file.role != "test"
        return "low" if _SCRIPT.match(stem) and not is_module and not _TEST.match(stem) else None
    if _SCRIPT.match(stem):
        return "medium"
    if _TEST.match(stem) and place.suffix == ".py":
        return "medium" if _keeps_tests_elsewhere(reading) else None
    return "low" if _PROBE.match(stem) else None


def _keeps_tests_elsewhere(reading: Reading) -> bool:
    names = [entry.name or "" for entry in reading.change.base.tree]
    at_root = sum(name.endswith(".py") and bool(_TEST.match(name[:-3])) for name in names)
    return bool({"tests", "test", "testing"} & set(names)) and at_root < 3
