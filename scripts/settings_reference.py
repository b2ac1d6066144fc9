"""Rewrites the table in docs/settings.md from the type `Settings`."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec

from reviewer.settings import Settings

PAGE = Path(__file__).parents[1] / "docs/settings.md"
_TABLE = re.compile(r"^\| Key \|.*\n(?:\|.*\n)+", re.MULTILINE)
_KINDS = {
    "boolean": "`true`, `false`",
    "number": "Number",
    "string": "Text",
    "array": "List",
    "object": "Table",
}


def _values(schema: dict[str, Any]) -> str:
    own = next(option for option in schema.get("anyOf", [schema]) if option.get("type") != "null")
    return ", ".join(f"`{value}`" for value in own["enum"]) if "enum" in own else _KINDS[own["type"]]


def current_page() -> str:
    rows = ["| Key | Values | Default | Meaning |", "|---|---|---|---|"]
    for key, schema in msgspec.json.schema(Settings)["$defs"]["Settings"]["properties"].items():
        value = getattr(Settings(), key)
        default = "Unset" if value in (None, {}, ()) else f"`{json.dumps(value)}`"
        rows.append(f"| `{key}` | {_values(schema)} | {default} | {schema['description']} |")
    return _TABLE.sub(lambda _: "\n".join(rows) + "\n", PAGE.read_text("utf-8"))


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
