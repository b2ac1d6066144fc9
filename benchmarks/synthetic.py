"""Made-up repositories of any size, for the benchmarks of scale."""

import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

FILES_A_FOLDER = 50
FUNCTIONS_A_FILE = 20
Files = Mapping[str, str]


def path_of(number: int) -> str:
    return f"src/part_{number // FILES_A_FOLDER}/module_{number}.py"


def module(number: int, version: int, added: int) -> str:
    """120 lines. Each version edits one function, which calls the added one."""
    calls = {3: FUNCTIONS_A_FILE} if added else {}
    return "".join(
        f"def step_{number}_{n}(items, limit={n}):\n"
        f"    kept = [item.size * {number} for item in items if item.size > limit]\n"
        f"    if len(kept) > {n + (version if n == 3 else 0)}:\n"
        f"        return sorted(kept, key=lambda size: size % {n + 2})[:limit]\n"
        f"    return step_{number}_{calls.get(n, 0)}(items[1:], limit + len(kept))\n\n"
        for n in range(FUNCTIONS_A_FILE + added)
    )


def modules(numbers: Iterable[int], version: int = 0, added: int = 0) -> dict[str, str]:
    return {path_of(number): module(number, version, added) for number in numbers}


def _commit(branch: str, files: Files, start: str = "") -> str:
    header = f"commit refs/heads/{branch}\ncommitter Benchmark <b@example.com> 1700000000 +0000\ndata 0\n"
    content = (f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    return header + (f"from refs/heads/{start}\n" if start else "") + "".join(content)


def build(folder: Path, *, files: int, history: int = 0, changed: int = 3, branches: int = 1) -> Path:
    """`main` has that many files and past changes, and each branch adds a function to `changed` files."""
    stream = [_commit("main", modules(range(files)))]
    stream += [_commit("main", modules([n % files], version=n + 1)) for n in range(history)]
    stream += [
        _commit(f"change-{n}", modules(range(changed), version=history + n + 1, added=1), start="main")
        for n in range(branches)
    ]
    return _import(folder, stream)


def build_change(folder: Path, before: Files, after: Files) -> Path:
    return _import(folder, [_commit("main", before), _commit("change-0", after, start="main")])


def _import(folder: Path, stream: Iterable[str]) -> Path:
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=folder, input="".join(stream), text=True, check=True
    )
    subprocess.run(["git", "checkout", "--quiet", "change-0"], cwd=folder, check=True)
    return folder
