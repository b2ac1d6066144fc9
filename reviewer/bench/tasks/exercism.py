"""The practice exercises of an Exercism track, as checked out."""

import re
from pathlib import Path

import msgspec

from reviewer.bench.tasks.plain import PlainTask, read_bytes, read_text
from reviewer.bench.tasks.type_check import TSC, TSCONFIG
from reviewer.errors import ReviewerError
from reviewer.prose import code
from reviewer.runners.record import path_in_project

CONFIG = ".meta/config.json"
_LANGUAGES = {".py": "python", ".ts": "typescript"}
_INSTRUCTIONS = ("introduction.md", "instructions.md", "instructions.append.md")
_PACKAGES = {"jest": "29", "@exercism/babel-preset-typescript": "0.6", "core-js": "3.38"}
_FILES = re.compile(r'"files"\s*:\s*(\{[^{}]*\})')
_SKIPS = {
    "python": re.compile(rb"^[ \t]*@(?:unittest|pytest\.mark)\.skip\b(?:\(.*\))?[ \t]*\r?\n", re.MULTILINE),
    "typescript": re.compile(
        rb"(?<![\w.])x(?=(?:it|test|describe)\s*(?:\(|\.each))|(?:(?<=\bit)|(?<=\btest)|(?<=\bdescribe))\.skip\b"
    ),
}
_JEST_IMPORT = re.compile(rb"import\s*\{([^}]*)\}(?=\s*from\s*['\"]@jest/globals)")


class Listed(msgspec.Struct):
    solution: tuple[str, ...]
    test: tuple[str, ...]
    example: tuple[str, ...] = ()


def listed_files(exercise: Path) -> Listed:
    # Only this part is parsed, as tracks ship configs that are invalid JSON further on.
    part = _FILES.search(read_text(exercise / CONFIG))
    try:
        listed = msgspec.json.decode(part[1] if part else "", type=Listed)
    except msgspec.DecodeError:
        listed = Listed((), ())
    if not (listed.solution and listed.test and all(map(path_in_project, listed.solution + listed.test))):
        raise ReviewerError(
            f"{code(str(exercise / CONFIG))} lists no solution or no tests. Mend its `files`."
        )
    return listed


def read_exercise(exercise: Path) -> PlainTask:
    listed = listed_files(exercise)
    language = _LANGUAGES.get(Path(listed.solution[0]).suffix)
    if language is None:
        raise ReviewerError(
            f"{code(str(exercise))} is in neither Python nor TypeScript. Use one of those tracks."
        )
    files = _visible_files(exercise)
    for name in listed.example:
        files.pop(name, None)
    for name in listed.test:
        files[name] = _switched_on(read_bytes(exercise / name), language)
    pages = (exercise / ".docs" / name for name in _INSTRUCTIONS)
    return PlainTask(
        name=exercise.name,
        task_set=f"exercism-{language}",
        language=language,
        prompt="\n\n".join(read_text(page).strip() for page in pages if page.is_file()),
        solution_files=listed.solution,
        files=files,
        packages=_find_packages(exercise, TSCONFIG in files) if language == "typescript" else None,
    )


def _visible_files(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """The answers are in dotted folders."""
    files = {}
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in ("node_modules", "__pycache__") or path.is_symlink():
            continue
        name = prefix + path.name
        files.update(_visible_files(path, f"{name}/") if path.is_dir() else {name: read_bytes(path)})
    return files


def _switched_on(tests: bytes, language: str) -> bytes:
    def with_plain_names(found: re.Match[bytes]) -> bytes:
        names = (re.sub(rb"^x(?=(it|test|describe)$)", b"", name.strip()) for name in found[1].split(b","))
        return b"import { " + b", ".join(filter(None, dict.fromkeys(names))) + b" }"

    return _JEST_IMPORT.sub(with_plain_names, _SKIPS[language].sub(b"", tests))


def _find_packages(exercise: Path, needs_tsc: bool) -> Path:
    needed = [*_PACKAGES, TSC] if needs_tsc else list(_PACKAGES)
    for folder in (exercise, *exercise.parents):
        if all((folder / "node_modules" / name).exists() for name in needed):
            return folder / "node_modules"
    wanted = " ".join(f"{name}@{version}" for name, version in _PACKAGES.items())
    raise ReviewerError(
        "TypeScript exercises need jest, the track's Babel preset and tsc. In the folder that holds "
        f"the track's checkout, run `npm install --prefix . {wanted} typescript@5`."
    )
