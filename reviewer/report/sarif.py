"""A review's findings as SARIF 2.1.0."""

import re
from collections import Counter
from importlib.metadata import version
from urllib.parse import quote

from reviewer.git.snapshot import Snapshot
from reviewer.limits import MAX_FILE_BYTES
from reviewer.model.results import Finding, Review, Severity
from reviewer.prose import visible
from reviewer.report.explain import explanations
from reviewer.report.json import dump
from reviewer.report.line_hash import line_hash

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS: dict[Severity, str] = {"high": "error", "medium": "warning", "low": "note"}


def render(review: Review, head: Snapshot) -> str:
    rules = list(dict.fromkeys(finding.check for finding in review.findings))
    seen: Counter[str] = Counter()
    results = []
    for finding in review.findings:
        name = f"{finding.check}:{finding.fingerprint}"
        seen[name] += 1
        source = _lines_of(finding.path, head)
        results.append(_result(finding, rules.index(finding.check), f"{name}:{seen[name]}", source))
    driver = {
        "name": "reviewer",
        "version": version("premerge-reviewer"),
        "rules": [_rule(name) for name in rules],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [_invocation(review)],
        "columnKind": "utf16CodeUnits",
        "results": results,
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _invocation(review: Review) -> dict[str, object]:
    """Carry the notes, which say, for one, that results are reused."""
    notes = (*review.tests.notes, *review.notes)
    notifications = [{"level": "note", "message": {"text": _literal(note)}} for note in notes]
    return {"executionSuccessful": True, "toolExecutionNotifications": notifications}


def _lines_of(path: str, head: Snapshot) -> list[str]:
    blob = head.blob(path)
    if blob is None or blob.size > MAX_FILE_BYTES:
        return []
    return re.split(r"\r\n?|\n", blob.data.decode(errors="replace"))


def _rule(name: str) -> dict[str, object]:
    return {
        "id": name,
        "shortDescription": {"text": name.replace("-", " ").capitalize()},
        "fullDescription": {"text": explanations()[name].finds},
        "help": {"text": f"Run `reviewer explain {name}`."},
    }


def _result(finding: Finding, rule: int, fingerprint: str, source: list[str]) -> dict[str, object]:
    # A line of the base means nothing in the file that a viewer shows.
    line = 1 if finding.in_base else finding.line or 1
    lines = [f"{finding.title}: {finding.message} {finding.question}".rstrip(), *map(visible, finding.diff)]
    has_line = line <= len(source)
    region = _whole_line(line, source[line - 1] if has_line else "")
    place = {"artifactLocation": {"uri": quote(finding.path)}, "region": region}
    for_github = line_hash(source, line) if has_line else fingerprint
    return {
        "ruleId": finding.check,
        "ruleIndex": rule,
        "level": _LEVELS[finding.severity],
        "message": {"text": _literal("\n".join(lines))},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"reviewer/v1": fingerprint, "primaryLocationLineHash": for_github},
    }


def _whole_line(line: int, text: str) -> dict[str, int]:
    text = text.removeprefix("\ufeff").rstrip()
    indent = len(text) - len(text.lstrip())
    length = len(text.encode("utf-16-le")) // 2
    return {"startLine": line, "startColumn": indent + 1, "endLine": line, "endColumn": length + 1}


def _literal(text: str) -> str:
    """In a SARIF message, brackets make links and braces make placeholders."""
    return text.translate(str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}))
