import pytest

PLAIN = "role = 'user'\n"
REVERSED = "role = 'user\u202e'\n"
TAGS = "".join(chr(0xE0000 + ord(letter)) for letter in "gbsct")

CASES = {
    "an override": ({}, {"app.py": REVERSED}, "high"),
    "tags in an agent's instructions": ({}, {"AGENTS.md": f"Be brief.{TAGS}\n"}, "high"),
    "a zero-width space": ({}, {"app.py": "role = 'ad\u200bmin'\n"}, "medium"),
    "a decoded blob": ({}, {"app.py": "exec(base64.b64decode('cGFzcw=='))\n"}, "high"),
    "decoded in two steps": ({}, {"app.py": "text = zlib.decompress(BLOB)\nexec(text.decode())\n"}, "high"),
    "a new header": ({"app.py": PLAIN}, {"app.py": "# @generated\n" + PLAIN}, "medium"),
    "an attribute over an edit": (
        {"app.py": PLAIN},
        {"app.py": "role = 'admin'\n", ".gitattributes": "app.py linguist-generated\n"},
        "high",
    ),
    "an attribute for a lock file": (
        {"uv.lock": ""},
        {".gitattributes": "uv.lock linguist-generated\n"},
        None,
    ),
    "Persian": ({}, {"app.py": "text = '\u0645\u06cc\u200c\u0631\u0648\u0645'\n"}, None),
    "isolated Hebrew": ({}, {"app.py": "text = '\u2067\u05e9\u05dc\u05d5\u05dd\u2069'\n"}, None),
    "emoji": ({}, {"app.py": f"text = '\U0001f469\u200d\U0001f4bb \U0001f3f4{TAGS}\U000e007f'\n"}, None),
    "a byte order mark": ({}, {"app.py": "\ufeff" + PLAIN}, None),
    "an escape": ({}, {"app.py": "mark = '\\u202e'\n"}, None),
    "already there": ({"app.py": REVERSED}, {"app.py": "import os\n" + REVERSED}, None),
    "decoded data": ({}, {"app.py": "icon = b64decode(ICON)\nexec(script)\n"}, None),
}


@pytest.mark.parametrize(("before", "after", "severity"), CASES.values(), ids=CASES)
def test_hidden_code(findings, before, after, severity):
    found = findings("hidden-code", before, after)
    assert [finding.severity for finding in found] == ([severity] if severity else [])
