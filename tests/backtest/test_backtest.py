import pytest

from reviewer.backtest.replay import Replayed, replay
from reviewer.backtest.scores import score
from reviewer.git.repository import Repository
from reviewer.settings import Settings

# By lines the three lists come first, and by branches `pick` does.
LISTS = "".join(f"def list{n}():\n    return [\n" + "        0,\n" * 4 + "    ]\n" for n in range(3))
PICK = "def pick(a, b):\n    if a and b or a is None:\n        return a if a > b else b\n    return {}\n"


def flags(repo, commits=100):
    changes, _ = replay(Repository.open(repo.path), repo.git("rev-parse", "HEAD"), commits, Settings())
    return [change.flagged for change in changes]


def test_the_reading_order_is_scored_beside_lines_added(repo):
    repo.commit({"README.md": "Calc\n"})
    for number in range(10):
        code = (LISTS + PICK).replace("def ", f"def m{number}_")
        repo.commit({f"m{number}.py": code.format(0)})
        repo.commit({f"m{number}.py": code.format(1)}, "Fix the default")
    found = repo.json("backtest")
    assert (found["changes"], found["fixes"], found["changes_fixed_later"]) == (20, 10, 10)
    assert found["reviewer"]["top_three_rate"] == {"value": 1, "low": 1, "high": 1, "n": 10}
    assert found["lines"]["top_three_rate"]["value"] == 0
    text = " ".join(repo.cli("backtest").stdout.split())
    assert "Fix in the top three 100% (100% to 100%) 0% (0% to 0%) 10" in text
    assert "in points: +100 (+100 to +100)." in text
    assert "Fix commits are a rough guide to defects" in text
    assert repo.json("backtest", "--base", "HEAD~2", "--changes", 4)["changes"] == 4


def test_a_change_is_judged_by_its_past_alone(repo):
    repo.commit({"README.md": "Calc\n"})
    repo.history([1] * 19 + [30, 25] + [200] * 3)
    assert flags(repo) == [None] * 19 + [True, False, True, False, False]
    assert flags(repo, commits=5) == [True, False, True, False, False]


def test_figures_and_their_ranges():
    def changes(number, *, flagged, lines, fixed):
        return [
            Replayed(flagged, False, lines, [], [], {}, {"f"} if n < fixed else set()) for n in range(number)
        ]

    history = [
        *changes(20, flagged=True, lines=10, fixed=12),
        *changes(20, flagged=False, lines=99, fixed=4),
        *changes(60, flagged=False, lines=1, fixed=8),
        *changes(19, flagged=None, lines=500, fixed=19),
    ]
    found = score("tip", history)
    share = found.reviewer.share_flagged
    assert (share.value, share.n) == (0.2, 100)
    assert (share.low, share.high) == pytest.approx((0.12, 0.28), abs=0.015)
    assert found.reviewer.times_likelier_fixed.value == (12 / 20) / (12 / 80)
    assert found.lines.times_likelier_fixed.value == (4 / 20) / (20 / 80)
    assert score("tip", history) == found


@pytest.mark.parametrize("sizes", [[], [1, 2, 3]])
def test_too_little_history_is_said_plainly(repo, sizes):
    repo.commit({"README.md": "Calc\n"})
    repo.history(sizes)
    result = repo.cli("backtest")
    assert result.exit_code == 0
    assert "Too little history to judge the flags: 0 changes had a baseline" in result.stdout
    assert "Too little history to judge the reading order" in result.stdout
    assert set(repo.json("backtest")["reviewer"].values()) == {None}


@pytest.mark.parametrize("option", ["--depth=2", "--filter=blob:none"])
def test_a_clone_fetches_what_it_lacks(repo, tmp_path, option):
    repo.commit({"README.md": "Calc\n"})
    repo.commit({"calc.py": PICK.format(0)})
    repo.history([1, 2])
    repo.commit({"calc.py": PICK.format(1)}, "Fix the default")
    found = repo.clone(tmp_path / "clone", option).json("backtest")
    assert (found["changes"], found["changes_fixed_later"]) == (4, 1)


def test_a_shallow_clone_without_its_remote_says_so(repo, tmp_path):
    repo.commit({"README.md": "Calc\n"})
    repo.history([1, 2, 3])
    clone = repo.clone(tmp_path / "clone", "--depth=2")
    clone.git("remote", "set-url", "origin", tmp_path / "gone")
    assert "git fetch --unshallow origin" in clone.json("backtest")["notes"][0]


@pytest.mark.parametrize("flag", [("--changes", 0), ("--base", "nowhere")])
def test_a_bad_flag_is_named(repo, flag):
    repo.commit({"README.md": "Calc\n"})
    result = repo.cli("backtest", *flag)
    assert result.exit_code == 2
    assert flag[0] in result.stderr
