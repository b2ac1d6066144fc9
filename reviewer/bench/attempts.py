"""Benchmark results: one JSON line for each attempt. docs/bench.md gives the format."""

import codecs
import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from reviewer.errors import ReviewerError
from reviewer.prose import code, visible

FORMAT_VERSION = 1
MAX_RESULTS_BYTES = 128 * 1024 * 1024
Status = Literal["pass", "fail", "extract-error", "truncated", "timeout", "error"]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Net = Annotated[int, Meta(ge=-(2**53), le=2**53)]


class Units(Struct, frozen=True):
    added: Count
    deleted: Count
    review_churn: Count


class Attempt(Struct, frozen=True, kw_only=True):
    """`entry` names the model or agent. A size that could not be measured is null."""

    format_version: int = FORMAT_VERSION
    entry: str
    task_set: str
    language: str
    task: str
    attempt: int = 1
    status: Status
    reason: str | None = None
    net_units: Net | None
    churn: Count | None
    files: tuple[Units, ...] = ()
    reference: Units | None = None
    tests_passed: Count | None = None
    tests_failed: Count | None = None
    touched_tests: bool = False
    # The checks that found more than a hint in the solution. None if it was not checked.
    findings: tuple[str, ...] | None = None
    # The solver cannot take on such a task. The status is `error`, which older readers know.
    skipped: bool = False
    # Marks of an imported record: its counts may be too high; its makers ran and graded it themselves.
    approximate: bool = False
    self_run: bool = False
    seconds: float | None = None
    tokens_per_second: float | None = None
    # The model's digest or the agent's version, and how it was run.
    version: str | None = None
    settings: dict[str, str | float | int | bool | None] = {}
    # The folder, from the results file's own, with the raw answer, the solution and the tests' output.
    artifacts: str | None = None


class _Versioned(Struct):
    format_version: int


def read_attempts(path: Path) -> list[Attempt]:
    if path.stat().st_size > MAX_RESULTS_BYTES:
        raise ReviewerError(f"{code(str(path))} is over {MAX_RESULTS_BYTES // 2**20} MiB. Split it.")
    return parse_attempts(path.read_bytes(), str(path))


def parse_attempts(content: bytes, name: str) -> list[Attempt]:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ReviewerError(f"{code(name)} is UTF-16. Save it as UTF-8.")
    lines = _lines(content)
    if lines and (lines[0].startswith(b"[") or lines[0].strip() == b"{"):
        raise ReviewerError(
            f"{code(name)} does not have one result on each line. "
            "Use the file that `--output` wrote, or convert this one with `jq -c '[.] | flatten[]'`."
        )
    attempts = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                attempts.append(_parse(line, name))
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            if number == len(lines) and _is_cut_off(line):
                break
            raise ReviewerError(
                f"Line {number} of {code(name)} is no benchmark result ({visible(str(error))}). "
                "Mend or remove it. `reviewer bench import` converts other tools' files."
            ) from None
    return attempts


def append_attempt(path: Path, attempt: Attempt) -> None:
    """On disk when this returns, in place of any line that an earlier run left unfinished."""
    with path.open("a+b") as file:
        file.seek(max(0, file.tell() - 1))
        if file.read(1) not in (b"", b"\n"):
            file.seek(0)
            last = b"".join(_lines(file.read())[-1:])
            if _is_cut_off(last):
                file.truncate(file.tell() - len(last))
            else:
                file.write(b"\n")
        file.write(msgspec.json.encode(attempt) + b"\n")
        file.flush()
        os.fsync(file.fileno())


def _lines(content: bytes) -> list[bytes]:
    return content.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)


def _parse(line: bytes, name: str) -> Attempt:
    # Not strict, since pandas writes 7 as 7.0 in a column that has a null.
    if msgspec.json.decode(line, type=_Versioned, strict=False).format_version > FORMAT_VERSION:
        raise ReviewerError(f"{code(name)} was written by a newer reviewer. Upgrade this one.")
    return msgspec.json.decode(line, type=Attempt, strict=False)


def _is_cut_off(line: bytes) -> bool:
    start = b'{"format_version"'
    if line.endswith(b"\n") or not start.startswith(line[: len(start)]):
        return False
    # The digit completes a number that was cut after its sign, point or exponent.
    return _ends_early(line) or _ends_early(line + b"0")


def _ends_early(line: bytes) -> bool:
    try:
        msgspec.json.decode(line)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        # Any other fault may hide whole results, such as two on one line.
        return "truncated" in str(error)
    return False
