import pytest

from reviewer.backtest.fixes import says_fix
from reviewer.backtest.replay import replay
from reviewer.git.repository import Repository
from reviewer.settings import Settings

CALC = "import os\n\n\ndef half(x):\n    return x / 3\n\n\ndef double(x):\n    return x * 2\n"
MENDED = CALC.replace("/ 3", "/ 2")


@pytest.fixture
def project(repo):
    repo.commit({"README.md": "Calc\n"})
    return repo


def fixed_later(repo, commits=100):
    changes, _ = replay(Repository.open(repo.path), repo.git("rev-parse", "HEAD"), commits, Settings())
    return [sorted(definition.name for _, definition in change.fixed) for change in changes]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("fix(parser): keep the last line", True),
        ("Crash on empty input", True),
        ("Merge pull request #7 from fork/topic\n\nFix rounding", True),
        ("Merge pull request #7 from fork/topic\n\nAdd rounding", False),
        ("Add a prefix to fixtures, for debugging", False),
        ("Add rounding\n\nFixes #7", False),
        ("Fix a typo", False),
        ("", False),
    ],
)
def test_a_fix_is_known_by_its_title(message, expected):
    assert says_fix(message) is expected


@pytest.mark.parametrize("path", ["calc.py", 'my "calc"/résumé [1].py'])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_fix_leads_back_to_the_function_that_it_mended(project, path, newline):
    project.commit({path: CALC.replace("\n", newline).encode()})
    project.commit({path: MENDED.replace("\n", newline).encode()}, "Fix halving")
    assert fixed_later(project) == [["half"], []]


def test_the_trail_survives_a_rename_a_shift_and_new_indentation(project):
    project.commit({"calc.py": CALC})
    project.commit({"calc.py": None, "sums.py": CALC})
    project.commit({"sums.py": "import re\n" * 4 + CALC.replace("    ", "\t")})
    project.commit({"sums.py": "import re\n" * 4 + MENDED.replace("    ", "\t")}, "Fix halving")
    assert fixed_later(project) == [["half"], [], []]


def test_a_merge_answers_for_its_branch(project):
    project.branch()
    project.commit({"calc.py": CALC})
    project.commit({"other.py": "x = 1\n"})
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--no-ff", "-m", "Add sums", "feature")
    project.commit({"calc.py": MENDED}, "Fix halving")
    assert fixed_later(project) == [["half"], []]


@pytest.mark.parametrize(
    ("after", "message", "names"),
    [
        (CALC.replace("    return x *", "    x = int(x)\n    return x *"), "Fix doubling", ["double"]),
        (CALC.replace("import os\n", "import os\nimport re\n"), "Fix a missing import", []),
        (MENDED.replace("x * 2", "(x * 2)  # twice"), "Fix halving", ["half"]),
        (MENDED, "Halve differently", []),
    ],
    ids=["inserted line", "new import", "cosmetic edit beside it", "not a fix"],
)
def test_what_counts_as_mended(project, after, message, names):
    project.commit({"calc.py": CALC})
    project.commit({"calc.py": after}, message)
    assert fixed_later(project)[0] == names


def test_a_sweep_is_not_a_fix(project):
    code = "".join(f"def f{number}():\n    return 'old'\n" for number in range(11))
    project.commit({"calc.py": code})
    project.commit({"calc.py": code.replace("old", "new")}, "Fix everything")
    assert fixed_later(project) == [[], []]


def test_code_older_than_the_replay_blames_nothing(project):
    project.commit({"calc.py": CALC})
    project.commit({"other.py": "x = 1\n"})
    project.commit({"calc.py": MENDED}, "Fix halving")
    assert fixed_later(project, commits=2) == [[], []]


def test_a_setting_that_names_a_missing_ignore_file_does_no_harm(project):
    project.git("config", "blame.ignoreRevsFile", ".git-blame-ignore-revs")
    project.commit({"calc.py": CALC})
    project.commit({"calc.py": MENDED}, "Fix halving")
    assert fixed_later(project) == [["half"], []]
