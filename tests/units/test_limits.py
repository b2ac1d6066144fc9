"""What cannot be measured, or not exactly."""

import random

import pytest

from reviewer.limits import MAX_FILE_BYTES
from reviewer.units import align
from tests.units.comparing import measure_sources


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        pytest.param("a = 1", "def (", "does not parse", id="syntax"),
        pytest.param("print 'a'", "print('a')", "does not parse in the base commit", id="base"),
        pytest.param(None, b"a = '\xe9'", "does not parse", id="undeclared encoding"),
        pytest.param(None, b"# coding: nonsense\na = 1", "does not parse", id="unknown encoding"),
        pytest.param(None, b"a = 1\0", "does not parse", id="NUL"),
        pytest.param(None, "(" * 500 + ")" * 500, "too deep", id="brackets"),
        pytest.param(None, "#" * (MAX_FILE_BYTES + 1), "too large", id="size"),
    ],
)
def test_unmeasured_is_null_with_a_reason(old, new, reason):
    file = measure_sources(old, new)
    assert (file.unmeasured, file.cosmetic) == (reason, False)
    assert {file.units_added, file.units_deleted, file.net_units, file.churn, file.review_churn} == {None}


def test_totals_add_up_what_was_measured_and_say_that_it_is_not_all(repo):
    report = repo.change({}, {"bad.py": "def (", "good.py": "a = 1", "main.rs": "fn main() {}"}).json(
        "measure"
    )
    assert [(file["churn"], file["unmeasured"]) for file in report["files"]] == [
        (None, "does not parse"),
        (3, None),
        (None, "language not supported"),
    ]
    assert (report["totals"]["python"]["churn"], report["totals"]["python"]["complete"]) == (3, False)


def test_a_broken_fixture_leaves_the_totals_complete(repo):
    assert repo.change({}, {"tests/bad.py": "def (", "good.py": "a = 1"}).measure().totals["python"].complete


def test_a_long_chain_and_a_huge_number_are_measured():
    assert measure_sources(None, " + ".join(["a"] * 1500)).churn == 2999
    assert measure_sources(None, "0x" + "f" * 9000).churn == 1


def test_a_file_is_approximate_only_when_its_differences_lie_too_far_apart(repo):
    numbers = ",".join(map(str, range(align.EXACT_LIMIT)))
    old = f"[a, {numbers}, b]"
    new = {"far.py": f"[c, {numbers}, d]", "near.py": f"[c, {numbers}, b]"}
    measurement = repo.change({"far.py": old, "near.py": old}, new).measure()
    assert measurement.approximate_files == ("far.py",)
    assert [file.churn for file in measurement.files] == [4, 2]


@pytest.mark.parametrize("seed", range(5))
def test_an_approximation_keeps_the_net_and_never_counts_too_few(monkeypatch, seed):
    chance = random.Random(seed)
    old = [str(chance.randrange(50)) for _ in range(3000)]
    new = [unit for unit in old[1000:] + old[:1000] if chance.random() > 0.01]
    exact = align.count_edits(old, new)
    monkeypatch.setattr(align, "EXACT_LIMIT", 300)
    rough = align.count_edits(old, new)
    assert (exact.exact, rough.exact) == (True, False)
    assert rough.added - rough.deleted == len(new) - len(old)
    assert exact.churn <= rough.churn < len(old) + len(new)


def test_a_move_is_found_among_very_many_statements():
    table, function = "".join(f"a{number}\n" for number in range(8000)), "def f(): pass\n"
    (definition,) = measure_sources(function + table, table + function).definitions
    assert (definition.name, definition.status) == ("f", "moved")
