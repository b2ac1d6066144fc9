"""Results as JSON, and their JSON Schema."""

import json

import msgspec


def render(result: msgspec.Struct) -> str:
    return dump(msgspec.to_builtins(result))


def render_schema(result_type: type) -> str:
    return dump(
        {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(result_type)}
    )


def dump(value: object) -> str:
    # ASCII, so that it survives any terminal's encoding and any name.
    return json.dumps(value, indent=2) + "\n"
