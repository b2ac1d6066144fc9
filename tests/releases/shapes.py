"""The keys of a JSON document or schema, each with its types."""

from collections import defaultdict


def key_types(document):
    found = defaultdict(set)

    def visit(value, path):
        found[path].add(type(value).__name__)
        if isinstance(value, dict):
            for key, child in value.items():
                visit(child, f"{path}.{key}")
        elif isinstance(value, list):
            for child in value:
                visit(child, f"{path}[]")

    visit(document, "")
    return dict(found)


def schema_key_types(schema):
    found = defaultdict(set)

    def visit(node, path):
        if "$ref" in node:
            visit(schema["$defs"][node["$ref"].rpartition("/")[2]], path)
        for option in node.get("anyOf", []):
            visit(option, path)
        if "type" in node:
            found[path].add(node["type"])
        for choice in node.get("enum", []):
            found[path].add(f"a listed {type(choice).__name__}")
        for key, child in node.get("properties", {}).items():
            visit(child, f"{path}.{key}")
        for keyword in ("items", "additionalProperties"):
            if isinstance(node.get(keyword), dict):
                visit(node[keyword], f"{path}[]")

    visit(schema, "")
    return dict(found)


def assert_keys_kept(before, after):
    """Every old key is there, and has no type that is new to it. Keys may be added."""
    broken = []
    for path, types in before.items():
        if path not in after:
            broken.append(f"{path} is gone")
        elif not after[path] <= types:
            broken.append(f"{path} was {sorted(types)}, and is {sorted(after[path])}")
    assert not broken, "\n".join(broken)
