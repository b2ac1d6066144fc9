def function(name, statements, value=0):
    return f"def {name}():\n" + "".join(f"    {name}_{n} = {n + value}\n" for n in range(statements))


def titled(review, title):
    return [item for item in review.checklist if item.title == title]


def test_growth_in_one_function_points_at_it(repo):
    repo.commit({"app.py": ""})
    repo.history([2] * 25)
    review = repo.change({}, {"app.py": function("small", 1) + function("large", 30)}).review(tests=False)
    (item,) = titled(review, "Large addition")
    assert (item.path, item.line) == ("app.py", 3)
    assert item.evidence == (
        "The change adds more code than any of the last 25 changes (97 units). Most of it is in `large`."
    )


def test_growth_in_many_functions_is_called_spread(repo):
    repo.commit({"app.py": ""})
    repo.history([2] * 25)
    code = "".join(function(f"part{n}", 3 + (n == 4)) for n in range(8))
    (item,) = titled(repo.change({}, {"app.py": code}).review(tests=False), "Large addition")
    assert item.evidence.endswith("It is spread over 8 definitions, led by `part4`.")


def test_tests_that_fail_alike_are_one_item(repo):
    tests = "import calc\n\n" + "".join(f"def test_{n}():\n    calc.run()\n" for n in range(4))
    repo.change(
        {"calc.py": "def run(): pass\n", "test_calc.py": tests},
        {"calc.py": "def run(): raise KeyError('k')\n"},
    )
    (item,) = titled(repo.review(), "4 tests fail alike")
    assert "KeyError" in item.evidence


def test_source_that_was_not_measured_is_listed(repo):
    review = repo.change({"README": ""}, {"native.rs": "fn main() {}\n"}).review(tests=False)
    assert [item.path for item in titled(review, "Not measured")] == ["native.rs"]


def test_a_migration_is_listed_and_never_skipped(repo):
    repo.change({"README": ""}, {"app/migrations/0002_drop.py": "operations = [1]\n"})
    assert len(titled(repo.review(tests=False), "Migration")) == 1
    assert "Skip" not in repo.cli("review", "--no-tests").stdout


def test_the_reader_is_told_what_to_skip(repo):
    moved = function("moved", 3)
    repo.change(
        {"a.py": "x = 1\n", "b.py": "y = 2\n" + moved, "c.py": "z = 3\n"},
        {"a.py": "x = (1)  # One.\n", "b.py": "y = 2\n", "c.py": "z = 3\n" + moved},
    )
    said = repo.cli("review", "--no-tests").stdout
    assert "Skip 1 file with formatting or comments only and 1 definition that only moved." in said


def test_zero_churn_with_another_meaning_is_read(repo):
    repo.change({"a.py": "def tail(x):\n    return x[1:]\n"}, {"a.py": "def tail(x):\n    return x[:1]\n"})
    assert [stop.definition for stop in repo.review(tests=False).reading_order] == ["tail"]


def test_an_item_keeps_its_fingerprint_until_its_code_changes(repo):
    repo.change({"a.py": "", "main.py": "from a import f\n"}, {"a.py": function("f", 3)})
    (first,) = repo.review(tests=False).checklist
    repo.commit({"a.py": "# A comment shifts it.\n" + function("f", 3)})
    (shifted,) = repo.review(tests=False).checklist
    repo.commit({"a.py": function("f", 3, value=1)})
    (edited,) = repo.review(tests=False).checklist
    assert first.id == shifted.id == edited.id
    assert first.fingerprint == shifted.fingerprint != edited.fingerprint


def test_one_edit_to_a_test_is_one_item(repo):
    test = "def test_total():\n    assert total() == 6"
    review = repo.change({"test_a.py": test}, {"test_a.py": f"{test} or True"}).review(tests=False)
    assert [finding.check for finding in review.findings] == ["test-cannot-fail", "test-weakened"]
    assert [item.title for item in review.checklist] == ["Assertion cannot fail"]
