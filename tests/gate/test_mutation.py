"""`weakly-tested`: faults are planted in real projects, and real tests try them."""

import subprocess
import sys
import sysconfig

import cmarkgfm
import pytest

from reviewer.gate.mutation import trials
from reviewer.report import html, markdown, text
from tests.support.programs import require

BEFORE = "def total(prices):\n    return sum(prices)\n"
AFTER = "def total(prices):\n    prices = prices[:3]\n    return sum(prices)\n"
WEAK = "from shop import total\ndef test_few():\n    assert total([1, 2]) == 3\n"
STRONG = WEAK + "def test_many():\n    assert total([1, 1, 1, 1]) == 3\n"
QUICK = "old_tests = false\nnew_tests = false\n"
ALL_NOTICED = "The tests notice all 2 faults that were planted in the change."


@pytest.fixture(autouse=True)
def large_suite(monkeypatch):
    """A suite this small would run whole for each survivor, which would hide a wrong choice of tests."""
    monkeypatch.setattr(trials, "_CHEAP_SECONDS", 0)


def review(repo, tests, code=AFTER, settings="", **options):
    base = {"shop.py": BEFORE, "reviewer.toml": QUICK + settings, **tests}
    done = repo.change(base, {"shop.py": code}).review(history=False, **options)
    assert done.tests.passed, done.tests
    return done


def survivors(done):
    return [finding for finding in done.findings if finding.check == "weakly-tested"]


def not_done(done):
    return [entry.why for entry in done.incomplete if entry.what.startswith("planting")]


def test_a_line_that_no_test_checks_is_shown_as_a_diff_in_every_format(repo):
    code = AFTER.replace("prices[:3]", "prices[: len('<b>```')]")
    done = review(repo, {"test_shop.py": WEAK}, code)
    (finding,) = survivors(done)
    assert (finding.severity, finding.path, finding.line) == ("medium", "shop.py", 2)
    assert finding.message == "The one test that runs this line still passes after this edit."
    assert finding.diff == ("- prices = prices[: len('<b>```')]", "+ pass")
    assert done.tests.notes == ()
    assert "\n     - prices = prices[: len('<b>```')]\n     + pass\n" in text.render_review(done)
    comment = cmarkgfm.github_flavored_markdown_to_html(markdown.render(done))
    assert "- prices = prices[: len('&lt;b&gt;```')]\n+ pass\n</code></pre>" in comment
    assert "&lt;b&gt;```&#39;)]\n+ pass</code></pre>" in html.render_review(done, [], None)


def test_when_all_are_killed_the_line_on_tests_says_so(repo):
    done = review(repo, {"test_shop.py": STRONG}, AFTER.replace("sum(prices)", "sum(prices, 0)"))
    assert (survivors(done), not_done(done), done.tests.notes) == ([], [], (ALL_NOTICED,))


def test_at_most_three_are_shown_and_one_for_each_function(repo):
    code = "".join(f"def f{n}(a):\n    a.append(1)\n" + "    a.append(2)\n" * n for n in range(5))
    test = "import shop\ndef test_all():\n" + "".join(f"    shop.f{n}([])\n" for n in range(5))
    done = repo.change({"reviewer.toml": QUICK}, {"shop.py": code, "test_shop.py": test}).review(
        history=False
    )
    assert [finding.line for finding in survivors(done)] == [16, 11, 7]


LIMITED = "import functools\nTABLE = {}\n" + AFTER
RUNS_IT = "import shop\ndef test_runs():\n    shop.get()\n"
CHECKS_IT = "import shop\ndef test_checks():\n    assert shop.get() == 3\n"
CHILD = """
    import subprocess, sys
    def test_child():
        program = "import shop; assert shop.total([1, 1, 1, 1]) == 3"
        subprocess.run([sys.executable, %s"-c", program], check=True)
"""
INDIRECT = {
    "lru_cache": (
        "@functools.lru_cache\ndef get():\n    return total([1, 1, 1, 1])\n",
        {"test_a.py": RUNS_IT, "test_b.py": CHECKS_IT},
    ),
    "a table": (
        "def get():\n    if not TABLE:\n        TABLE[0] = total([1, 1, 1, 1])\n    return TABLE[0]\n",
        {"test_a.py": RUNS_IT, "test_b.py": CHECKS_IT},
    ),
    "a table that starts with constants": (
        "KNOWN = {1: 1}\ndef get():\n    if 0 not in KNOWN:\n        KNOWN[0] = total([1, 1, 1, 1])\n"
        "    return KNOWN[0]\n",
        {"test_a.py": RUNS_IT, "test_b.py": CHECKS_IT},
    ),
    "a list in a table": (
        "KNOWN = {0: []}\ndef get():\n    if not KNOWN[0]:\n        KNOWN[0].append(total([1, 1, 1, 1]))\n"
        "    return KNOWN[0][0]\n",
        {"test_a.py": RUNS_IT, "test_b.py": CHECKS_IT},
    ),
    "a late import": (
        "def get():\n    import late\n    return late.VALUE\n",
        {
            "late.py": "import shop\nVALUE = shop.total([1, 1, 1, 1])\n",
            "test_a.py": RUNS_IT,
            "test_b.py": CHECKS_IT,
        },
    ),
    "an import": ("", {"test_a.py": WEAK + "N = total([1, 1, 1, 1])\ndef test_n():\n    assert N == 3\n"}),
    "a session fixture": (
        "",
        {
            "conftest.py": "import pytest, shop\n@pytest.fixture(scope='session')\ndef n():\n"
            "    return shop.total([1, 1, 1, 1])\n",
            "test_a.py": "def test_runs(n):\n    assert n\n",
            "test_b.py": "def test_checks(n):\n    assert n == 3\n",
        },
    ),
    "a child process": ("", {"test_a.py": WEAK, "test_b.py": CHILD % ""}),
    "a child that is not traced": ("", {"test_a.py": WEAK, "test_b.py": CHILD % "'-E', "}),
    "a neighbour": (
        "",
        {
            "test_a.py": "import shop, os\ndef test_runs():\n    os.n = shop.total([1, 1, 1, 1])\n"
            "def test_checks():\n    assert os.n == 3\n"
        },
    ),
}


@pytest.mark.parametrize(("helper", "tests"), INDIRECT.values(), ids=INDIRECT)
def test_a_test_that_notices_indirectly_leaves_no_survivor(repo, helper, tests):
    code = LIMITED + helper
    base = {"shop.py": code.replace("    prices = prices[:3]\n", ""), "reviewer.toml": QUICK, **tests}
    done = repo.change(base, {"shop.py": code}).review(history=False)
    assert (done.tests.status, survivors(done), not_done(done)) == ("passed", [], [])


def test_a_table_of_constants_is_no_cache(repo):
    helper = "RATES = {0: 1}\ndef get():\n    sums = []\n    sums.append(RATES[0] * total([1]))\n"
    tests = {"test_a.py": RUNS_IT, "test_b.py": "def test_other():\n    pass\n"}
    base = {"shop.py": BEFORE + helper, "reviewer.toml": QUICK, **tests}
    (finding,) = survivors(repo.change(base, {"shop.py": AFTER + helper}).review(history=False))
    assert finding.message == "The one test that runs this line still passes after this edit."


def test_a_test_that_fails_on_the_base_too_kills_nothing(repo):
    failing = WEAK + "def test_broken():\n    total([1])\n    assert False\n"
    done = review(repo, {"test_shop.py": failing})
    assert done.tests.already_failing == ("test_shop.py::test_broken",)
    assert [finding.line for finding in survivors(done)] == [2]


@pytest.mark.parametrize("condition", ["runs % 2 == 0", "runs == 0"])
def test_a_flaky_test_kills_nothing(repo, tmp_path, condition):
    (tmp_path / "runs").touch()
    flaky = f"""
        import pathlib, shop
        def test_flaky():
            shop.total([1])
            log = pathlib.Path({str(tmp_path / "runs")!r})
            runs = len(log.read_text())
            log.write_text("x" * (runs + 1))
            assert {condition}
    """
    done = review(repo, {"test_shop.py": WEAK, "test_flaky.py": flaky})
    assert ([finding.line for finding in survivors(done)], done.tests.notes) == ([2], ())


def test_an_endless_loop_is_noticed(repo):
    code = (
        BEFORE
        + "def drain(items):\n    while True:\n"
        + "        if not items:\n            return\n        items.pop()\n"
    )
    test = "import shop\ndef test_drain():\n    items = [1]\n    shop.drain(items)\n    assert items == []\n"
    done = repo.change({"reviewer.toml": QUICK, "shop.py": BEFORE}, {"shop.py": code, "test_shop.py": test})
    assert done.review(history=False).tests.notes == (ALL_NOTICED,)


def test_mutants_have_limited_memory_and_a_temporary_folder_of_their_own(repo, tmp_path):
    log = tmp_path / "log"
    test = f"""
        import resource, shop, tempfile
        def test_limits():
            shop.total([1])
            with open({str(log)!r}, "a") as file:
                print(resource.getrlimit(resource.RLIMIT_DATA)[0], tempfile.gettempdir(), file=file)
    """
    review(repo, {"test_shop.py": test})
    first, *with_mutants = [line.split(" ", 1) for line in log.read_text().splitlines()]
    assert len(with_mutants) == 2
    for limit, folder in with_mutants:
        assert (int(limit), folder == first[1]) == (4 * 2**30, False)


def test_the_budget_says_how_many_were_left(repo):
    done = review(repo, {"test_shop.py": WEAK}, settings="mutation_timeout = 0.01")
    assert (survivors(done), done.tests.notes) == ([], ())
    assert not_done(done) == ["no time was left for 1 of 1 fault; see `mutation_timeout`"]


def test_the_setting_turns_it_off(repo):
    done = review(repo, {"test_shop.py": WEAK}, settings="mutation = false")
    assert (survivors(done), not_done(done)) == ([], ["`mutation` is off"])


TWO_FUNCTIONS = AFTER + "def double(n):\n    return n * 2\n"
BOTH = WEAK + "def test_double():\n    import shop\n    assert shop.double(3) == 6\n"
UNITTEST = """
    import shop, unittest
    class Shop(unittest.TestCase):
        def test_few(self):
            self.assertEqual(shop.total([1, 2]), 3)
        def test_double(self):
            self.assertEqual(shop.double(3), 6)
"""
CONCURRENT = """
    import asyncio, shop
    def test_both():
        async def both():
            return await asyncio.to_thread(shop.total, [1, 2]), shop.double(3)
        assert asyncio.run(both()) == (3, 6)
"""
THREAD = "import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()\n"
SETUPS = {
    "xdist": {"test_shop.py": BOTH, "pytest.ini": "[pytest]\naddopts = -p xdist -n 2 --dist loadfile\n"},
    "asyncio": {"test_shop.py": CONCURRENT},
    "a thread at import": {"test_shop.py": BOTH, "conftest.py": THREAD},
    "no fork": {"test_shop.py": BOTH, "conftest.py": "import os\ndel os.fork\n"},
    "unittest": {"test_shop.py": UNITTEST, "Makefile": "test:\n\tpython -m unittest\n"},
}


@pytest.mark.parametrize("files", SETUPS.values(), ids=SETUPS)
def test_one_is_killed_and_one_survives_in_any_setup(repo, files):
    done = review(repo, files, TWO_FUNCTIONS)
    assert ([finding.line for finding in survivors(done)], not_done(done)) == ([2], [])


@pytest.mark.parametrize("version", ["3.9", "3.14"])
def test_the_oldest_and_the_newest_interpreter(repo, tmp_path, version):
    python = require(f"python{version}")
    if version == "3.14":
        subprocess.run([python, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
        packages = tmp_path / "env/lib/python3.14/site-packages"
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        python = tmp_path / "env/bin/python"
    done = review(repo, {"test_shop.py": BOTH}, TWO_FUNCTIONS, python=str(python))
    assert f"on Python {version}" in done.tests.source
    assert ([finding.line for finding in survivors(done)], not_done(done)) == ([2], [])


def test_many_mutants_share_one_collection(repo, tmp_path):
    log = tmp_path / "collections"
    conftest = f"with open({str(log)!r}, 'a') as file:\n    file.write('x')\n"
    code = "".join(f"def f{n}(a):\n    return a + {n}\n" for n in range(1, 7))
    test = "import shop\n" + "".join(
        f"def test_{n}():\n    assert shop.f{n}(0) == {n}\n" for n in range(1, 7)
    )
    done = repo.change(
        {"reviewer.toml": QUICK, "conftest.py": conftest}, {"shop.py": code, "test_shop.py": test}
    )
    assert done.review(history=False).tests.notes == (ALL_NOTICED.replace("2", "6"),)
    assert log.read_text() == "xx"


@pytest.mark.parametrize(
    "command", ["make test", f"{sys.executable} -m pytest --junitxml=out.xml"], ids=["make", "pytest"]
)
def test_deep_mutates_beside_a_test_command(repo, command):
    files = {"test_shop.py": WEAK, "Makefile": f"test:\n\t{sys.executable} -m pytest\n"}
    base = {"shop.py": BEFORE, "reviewer.toml": QUICK, **files}
    done = repo.change(base, {"shop.py": AFTER}).review(history=False, test_command=command, deep=True)
    assert ([finding.line for finding in survivors(done)], not_done(done)) == ([2], [])


def test_a_dropped_operand_that_survives_is_a_hint(repo):
    code = "def may_ship(paid, packed):\n    return paid and packed\n"
    test = "from ship import may_ship\ndef test_it():\n    assert may_ship(True, True)\n"
    done = repo.change({"README": ""}, {"ship.py": code, "test_ship.py": test}).review()
    assert [(found.severity, found.diff[1]) for found in done.findings] == [("low", "+ return paid")]
