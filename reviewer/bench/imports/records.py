"""Other tools' files: JSON Lines, a JSON list, or a JSON object with a record for each task."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from reviewer.errors import ReviewerError
from reviewer.prose import code, visible

MAX_BYTES = 512 * 1024 * 1024
_Record = TypeVar("_Record")


def read_records(path: Path) -> list[Any]:
    if path.stat().st_size > MAX_BYTES:
        raise ReviewerError(f"{code(str(path))} is over {MAX_BYTES // 2**20} MiB. Split it.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ReviewerError(f"{code(str(path))} is not UTF-8 text. Save it as UTF-8 JSON or JSONL.") from None
    try:
        records = _records(text)
    except (ValueError, RecursionError) as error:
        raise ReviewerError(f"{code(str(path))} is not JSON or JSONL ({error}). Mend it.") from None
    if not records:
        raise ReviewerError(f"{code(str(path))} holds no records. Name another file.")
    return records


def typed(records: list[Any], kind: type[_Record], path: Path, what: str) -> list[_Record]:
    converted = []
    for number, record in enumerate(records, 1):
        try:
            # Not strict, as a data frame writes 3 as 3.0 in a column that has gaps.
            converted.append(msgspec.convert(record, kind, strict=False))
            # Half a surrogate pair is valid JSON, but no results file could hold it.
            msgspec.json.encode(converted[-1])
        except (msgspec.ValidationError, UnicodeError) as error:
            raise ReviewerError(
                f"Record {number} of {code(str(path))} is no {what} ({visible(str(error))}). "
                "docs/bench.md lists the keys that it needs."
            ) from None
    return converted


def _records(text: str) -> list[Any]:
    values, decoder, position = [], json.JSONDecoder(), 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        else:
            value, position = decoder.raw_decode(text, position)
            values.append(value)
    match values:
        case [list(records)]:
            return records
        case [dict(by_task)] if all(isinstance(record, dict) for record in by_task.values()):
            return [{"instance_id": task, **record} for task, record in by_task.items()]
    return values
