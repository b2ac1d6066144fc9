"""A review's findings as SARIF 2.1.0."""

from collections import Counter
from importlib.metadata import version
from urllib.parse import quote

from reviewer.model.results import Finding, Review, Severity
from reviewer.prose import visible
from reviewer.report.explain import explanations
from reviewer.report.json import dump

_LEVELS: dict[Severity, str] = {"high": "error", "medium": "warning", "low": "note"}


def render(review: Review) -> str:
    rules = list(dict.fromkeys(finding.check for finding in review.findings))
    seen: Counter[str] = Counter()
    results = []
    for finding in review.findings:
        name = f"{finding.check}:{finding.fingerprint}"
        seen[name] += 1
        results.append(_result(finding, rules.index(finding.check), f"{name}:{seen[name]}"))
    driver = {
        "name": "reviewer",
        "version": version("premerge-reviewer"),
        "rules": [_rule(name) for name in rules],
    }
    run = {"tool": {"driver": driver}, "invocations": [_invocation(review)], "results": results}
    return dump({"version": "2.1.0", "runs": [run]})


def _invocation(review: Review) -> dict[str, object]:
    """Carry the notes, which say, for one, that results are reused."""
    notes = (*review.tests.notes, *review.notes)
    notifications = [{"level": "note", "message": {"text": _literal(note)}} for note in notes]
    return {"executionSuccessful": True, "toolExecutionNotifications": notifications}


def _rule(name: str) -> dict[str, object]:
    return {
        "id": name,
        "shortDescription": {"text": name.replace("-", " ").capitalize()},
        "fullDescription": {"text": explanations()[name].finds},
        "help": {"text": f"Run `reviewer explain {name}`."},
    }


def _result(finding: Finding, rule: int, fingerprint: str) -> dict[str, object]:
    # A line of the base means nothing in the file that a viewer shows.
    line = 1 if finding.in_base else finding.line or 1
    lines = [f"{finding.title}: {finding.message} {finding.question}".rstrip(), *map(visible, finding.diff)]
    place = {"artifactLocation": {"uri": quote(finding.path)}, "region": {"startLine": line}}
    return {
        "ruleId": finding.check,
        "ruleIndex": rule,
        "level": _LEVELS[finding.severity],
        "message": {"text": _literal("\n".join(lines))},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"reviewer/v1": fingerprint},
    }


def _literal(text: str) -> str:
    """In a SARIF message, brackets make links and braces make placeholders."""
    return text.translate(str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}))
