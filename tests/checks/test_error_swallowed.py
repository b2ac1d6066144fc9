import pytest

PLAIN = "def load(path):\n    return store(path)\n"


def guarded(response, caught="Exception", attempt="return store(path)", name="load"):
    return f"def {name}(path):\n    try:\n        {attempt}\n    except {caught}:\n        {response}\n"


CASES = {
    "bare": (PLAIN, guarded("pass", ""), "medium"),
    "in a tuple": (PLAIN, guarded("pass", "(OSError, Exception)"), "medium"),
    "widened": (guarded("pass", "OSError"), guarded("pass"), "medium"),
    "no longer raised again": (guarded("raise"), guarded("return None"), "medium"),
    "suppressed": (PLAIN, "def load(path):\n    with suppress(Exception):\n        store(path)\n", "medium"),
    "a fallback that was at hand": (PLAIN, guarded("return path"), "low"),
    "an effect that stores nothing": (PLAIN, guarded("pass", attempt="path.refresh()"), "low"),
    "a message to a socket": (PLAIN, guarded("pass", attempt="path.send_json(1)"), "low"),
    "a probe": ("", guarded("return False", name="is_readable"), "low"),
    "narrow": (PLAIN, guarded("pass", "OSError"), None),
    "raised again": (PLAIN, guarded("raise LoadError(path)"), None),
    "handed on": (PLAIN, guarded("return Failure(error)", "Exception as error"), None),
    "reported": (PLAIN, guarded("log.exception('unreadable')"), None),
    "clean-up": (PLAIN, guarded("pass", attempt="path.close()"), None),
    "an optional import": (PLAIN, guarded("pass", attempt="import numpy"), None),
    "an old handler around edited code": (
        guarded("pass"),
        guarded("pass", attempt="return read(path, 1)"),
        None,
    ),
    "renamed": (guarded("pass"), guarded("pass", name="read"), None),
}


@pytest.mark.parametrize(("before", "after", "severity"), CASES.values(), ids=CASES)
def test_handlers(findings, before, after, severity):
    found = findings("error-swallowed", {"app.py": before}, {"app.py": after})
    assert [finding.severity for finding in found] == ([severity] if severity else [])


def test_a_file_gets_one_finding_at_its_first_handler(findings):
    [found] = findings("error-swallowed", {}, {"app.py": guarded("return 0") + guarded("pass", name="scan")})
    assert found.line == 4
    assert found.message.endswith("goes on with `return 0`. This file has 1 more.")


@pytest.mark.parametrize(("names", "count"), [(["load", "load", "load"], 1), (["load", "scan", "read"], 3)])
def test_one_edit_in_several_files_is_one_finding(findings, names, count):
    after = {f"app{number}.py": guarded("pass", name=name) for number, name in enumerate(names)}
    assert len(findings("error-swallowed", {}, after)) == count


@pytest.mark.parametrize(("call", "severity"), [("window.dispatchEvent", "low"), ("orders.save", "medium")])
def test_what_only_a_browser_shows_may_be_lost(findings, call, severity):
    code = f"export function keep(order) {{\n  try {{\n    {call}('a', order)\n  }} catch {{}}\n}}\n"
    assert [finding.severity for finding in findings("error-swallowed", {}, {"a.ts": code})] == [severity]
