import pytest

BODY = [
    "def total(items):",
    '    """Add up."""',
    "    first = 1",
    "    second = 2",
    "    return first + second",
]
SCRIPT = ["export function total() {", "  // Add up.", "  const first = 1", "  return first + 2", "}"]
MODULE = ["import os", "", "A = 1", "B = 2"]


def edited(lines, **replacements):
    return "".join(replacements.get(f"line{n}", line + "\n") for n, line in enumerate(lines, 1))


@pytest.mark.parametrize(
    ("path", "lines", "edits", "line"),
    [
        ("a.py", BODY, {"line4": "    second = 3\n"}, 4),
        ("a.py", BODY, {"line2": '    """Sum."""\n', "line4": "\n    # Three.\n    second = 3\n"}, 6),
        ("a.py", BODY, {"line4": ""}, 4),
        ("a.py", BODY, {"line5": ""}, 4),
        ("a.py", MODULE, {"line1": "import os\nimport sys\n", "line4": "B = sys.maxsize\n"}, 5),
        ("a.py", MODULE, {"line1": "import sys\n"}, 1),
        ("a.ts", SCRIPT, {"line2": "  // Sum.\n", "line4": "  return first + 3\n"}, 4),
    ],
    ids=["edit", "after remarks", "deletion", "last line deleted", "after imports", "import alone", "ts"],
)
def test_a_place_is_the_first_changed_line_of_code(repo, path, lines, edits, line):
    review = repo.change({path: edited(lines)}, {path: edited(lines, **edits)}).review(tests=False)
    assert [stop.line for stop in review.reading_order] == [line]
    assert [item.line for item in review.checklist if item.title == "Read"] == [line]


def test_one_edit_in_many_files_is_read_once(repo):
    before = {f"m{n}.py": f"import os\ndef f{n}():\n    return os.getcwd() * {n}\n" for n in range(5)}
    after = {path: code.replace("getcwd", "getpid") for path, code in before.items()}
    after["m4.py"] = before["m4.py"].replace("* 4", "* 5")
    stops = repo.change(before, after).review(tests=False).reading_order
    assert [stop.path for stop in stops] == ["m0.py", "m4.py"]
    assert stops[0].reason.endswith("; the same edit is in 3 other places")
