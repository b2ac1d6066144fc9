"""Settings that a release accepted are still accepted, and have the same defaults."""

import json

SOURCE = {"calc.py": "a = 1\n"}


def examples(schema, definitions):
    """Values that cover each choice, type and limit of a schema."""
    if "$ref" in schema:
        return examples(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "enum" in schema:
        return schema["enum"]
    if "anyOf" in schema:
        values = []
        for option in schema["anyOf"]:
            values += examples(option, definitions)
        return values
    match schema["type"]:
        case "null":
            return []
        case "boolean":
            return [True, False]
        case "string":
            return ["src/**"]
        case "integer":
            return [schema.get("minimum", 1), schema.get("maximum", 1)]
        case "number":
            return [0.5, schema.get("maximum", 1)]
        case "array":
            return [examples(schema["items"], definitions), []]
    return tables(choices_by_key(schema, definitions))


def choices_by_key(schema, definitions):
    if "properties" in schema:
        return {key: examples(value, definitions) for key, value in schema["properties"].items()}
    keys = schema.get("propertyNames", {}).get("enum", ["src/**"])
    return dict.fromkeys(keys, examples(schema["additionalProperties"], definitions))


def tables(choices):
    """The fewest tables in which each key has each of its values."""
    found = []
    for turn in range(max(map(len, choices.values()))):
        found.append({key: values[turn % len(values)] for key, values in choices.items()})
    return found


def toml_pairs(table):
    return [f"{json.dumps(key)} = {toml_value(value)}" for key, value in table.items()]


def toml_value(value):
    if isinstance(value, dict):
        return "{" + ", ".join(toml_pairs(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value)


def test_every_setting_value_and_check_name_is_accepted(release, repo):
    definitions = release.schema("settings")["$defs"]
    choices = choices_by_key(definitions["Settings"], definitions)
    # The schema does not list the names of the checks.
    grades = examples(definitions["Settings"]["properties"]["checks"]["additionalProperties"], definitions)
    choices["checks"] = tables(dict.fromkeys(sorted(release.checks), grades))
    repo.change(SOURCE, {"calc.py": "a = 2\n"})

    for settings in tables(choices):
        repo.write({"reviewer.toml": "\n".join(toml_pairs(settings))})
        assert release.run("measure", cwd=repo.path).stderr == ""
        result = repo.cli("measure")
        assert (result.exit_code, result.stderr) == (0, "")


def test_settings_are_read_from_the_same_files(release, new, repo):
    roles = 'roles = { docs = ["calc.py"] }'
    repo.change(SOURCE, {"calc.py": "a = 2\n"})
    for name, text in {"reviewer.toml": roles, "pyproject.toml": f"[tool.reviewer]\n{roles}"}.items():
        repo.write({name: text})
        for version in (release, new):
            assert version.json("measure", cwd=repo.path)["files"][0]["role"] == "docs", name
        repo.write({name: None})


def defaults(version):
    properties = version.schema("settings")["$defs"]["Settings"]["properties"]
    return {name: setting["default"] for name, setting in properties.items()}


def test_every_setting_keeps_its_default(release, new):
    before = defaults(release)
    after = defaults(new)
    assert {name: after.get(name, "gone") for name in before} == before
