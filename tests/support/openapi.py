"""Holds a request against GitHub's own description of its REST API."""

import json
import re
from functools import cache
from urllib.parse import parse_qsl, unquote, urlsplit

from jsonschema import Draft4Validator

from tests.support.programs import require_npm_file


@cache
def github_description():
    file = require_npm_file("@octokit/openapi/generated/api.github.com.json")
    return Description(json.loads(file.read_bytes(), object_hook=_nullable_as_json_schema))


def _nullable_as_json_schema(node):
    if node.get("nullable") is True and isinstance(node.get("type"), str):
        node["type"] = [node["type"], "null"]
    return node


class Description:
    def __init__(self, document):
        self._document = document
        self._validator = Draft4Validator(document)
        # Fixed segments first: /issues/comments/1 is no /issues/{issue_number}/….
        self._templates = sorted(document["paths"], key=lambda path: ["{" in s for s in path.split("/")])

    def violations(self, method, target, body=b""):
        url = urlsplit(target)
        for template in self._templates:
            operation = self._document["paths"][template].get(method.lower())
            in_path = _match(template, url.path) if operation else None
            if in_path is not None:
                given = {("path", name): value for name, value in in_path.items()}
                given |= {("query", name): value for name, value in parse_qsl(url.query, True)}
                return [*self._check_parameters(operation, given), *self._check_body(operation, body)]
        return ["no such operation"]

    def _check_parameters(self, operation, given):
        declared = {(p["in"], p["name"]): p for p in map(self._resolve, operation.get("parameters", []))}
        yield from (f"unknown parameter {name}" for _, name in given.keys() - declared.keys())
        for key, parameter in declared.items():
            if key in given:
                schema = self._resolve(parameter["schema"])
                yield from self._check(_typed(given[key], schema), schema, parameter["name"])
            elif parameter.get("required"):
                yield f"missing parameter {parameter['name']}"

    def _check_body(self, operation, body):
        declared = self._resolve(operation.get("requestBody", {}))
        if not body:
            yield from ["missing body"] if declared.get("required") else []
        elif not declared:
            yield "unexpected body"
        else:
            schema = self._resolve(declared["content"]["application/json"]["schema"])
            # The description allows any further key, but GitHub ignores them: one from us is a mistake.
            closed = {"additionalProperties": False} if "properties" in schema else {}
            yield from self._check(json.loads(body), closed | schema, "body")

    def _check(self, value, schema, name):
        return [f"{name}: {e.message}" for e in self._validator.evolve(schema=schema).iter_errors(value)]

    def _resolve(self, node):
        if "$ref" not in node:
            return node
        _, _, kind, name = node["$ref"].split("/")
        return self._resolve(self._document["components"][kind][name])


def _match(template, path):
    expected, actual = template.split("/"), path.split("/")
    if len(expected) != len(actual):
        return None
    values = {}
    for pattern, segment in zip(expected, actual, strict=True):
        if pattern.startswith("{") and segment:
            values[pattern.strip("{}")] = unquote(segment)
        elif pattern != segment:
            return None
    return values


def _typed(text, schema):
    if schema.get("type") in ("integer", "boolean") and re.fullmatch(r"0|[1-9]\d*|true|false", text):
        return json.loads(text)
    return text
