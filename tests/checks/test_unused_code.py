import pytest

HELPER = "def _round(x):\n    return int(x)\n"

# The base, the change, the severity, and words from the message.
FIRES = {
    "private": ({}, {"a.py": HELPER}, "medium", "`_round`"),
    "public": ({}, {"a.py": "class Cart:\n    def add(self):\n        return 1\n"}, "low", "`Cart` is new"),
}
QUIET = {
    "used": ({}, {"a.py": HELPER, "b.py": "from a import _round\n"}),
    "named in settings": ({}, {"a.py": HELPER, "setup.cfg": "run = a:_round\n"}),
    "registered": ({}, {"a.py": "@app.route('/')\n" + HELPER}),
    "moved": ({"a.py": HELPER, "b.py": "x = 1\n"}, {"a.py": "", "b.py": "x = 1\n" + HELPER}),
    "looked up": ({}, {"a.py": "def _on_add():\n    pass\ngetattr(a, f'_on_{event}')\n"}),
    "an override": (
        {"a.py": "class A(Handler):\n    x = 1\n"},
        {"a.py": "class A(Handler):\n    def emit(self):\n        pass\n"},
    ),
}


@pytest.mark.parametrize(("before", "after", "severity", "words"), FIRES.values(), ids=FIRES)
def test_fires_once(findings, before, after, severity, words):
    [finding] = findings("unused-code", before, after)
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, before, after):
    assert findings("unused-code", before, after) == []


def test_many_new_names_are_judged_as_few_are(findings):
    code = "".join(f"def _step{n}():\n    return {n}\n" for n in range(120))
    users = {"a.py": code, "b.py": "".join(f"a._step{n}()\n" for n in range(60))}
    docs = "".join(f"_step{n} " for n in range(61, 120))
    (finding,) = findings("unused-code", {"notes.md": docs}, users)
    assert finding.message.startswith("`_step60` is new")
