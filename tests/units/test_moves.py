"""Pairing definitions, and setting aside those that only moved."""

from tests.units.comparing import measure_sources

LOAD = "def load(path):\n    return open(path).read()\n"
SAVE = "def save(path, text):\n    with open(path, 'w') as file:\n        file.write(text)\n"
SIZE = "def size(items):\n    return len(items)\n"


def listed(file):
    return [(definition.name, definition.status) for definition in file.definitions]


def test_definitions_have_names_lines_and_counts_and_a_shifted_one_is_not_listed():
    old = f"{LOAD}{SAVE}class A:\n    def f(self):\n        return 1\n"
    new = f"import os\n{SAVE}class A:\n    def f(self):\n        return 2\n{SIZE}"
    found = [
        (d.name, d.status, d.line, d.end_line, d.units_added, d.units_deleted)
        for d in measure_sources(old, new).definitions
    ]
    assert found == [
        ("<module>", "added", 1, 1, 2, 0),
        ("load", "deleted", 1, 2, 0, 9),
        ("A.f", "modified", 6, 7, 1, 1),
        ("size", "added", 8, 9, 7, 0),
    ]


def test_a_move_within_a_file_is_churn_but_nothing_to_review():
    file = measure_sources(LOAD + SAVE + SIZE, SAVE + SIZE + LOAD)
    assert listed(file) == [("load", "moved")]
    assert (file.churn, file.review_churn, file.cosmetic) == (18, 0, False)


def test_an_edit_beside_a_move_is_left_to_review():
    file = measure_sources(LOAD + SIZE, SIZE.replace("len", "sum") + LOAD)
    assert listed(file) == [("size", "modified"), ("load", "moved")]
    assert file.review_churn == 2


def test_definitions_that_pass_a_statement_are_a_move_too():
    file = measure_sources(LOAD + SAVE + "LIMIT = 1\n", "LIMIT = 1\n" + LOAD + SAVE)
    assert (listed(file), file.review_churn) == ([("<module>", "moved")], 0)


def test_statements_in_another_order_are_a_modification():
    file = measure_sources("lock()\nwrite()\n", "write()\nlock()\n")
    assert (listed(file), file.review_churn) == ([("<module>", "modified")], 4)


def test_a_move_between_files_names_both_ends(repo):
    measurement = repo.change(
        {"a.py": LOAD + SAVE, "b.py": SIZE}, {"a.py": SAVE, "b.py": SIZE + LOAD}
    ).measure()
    (left,), (arrived,) = (file.definitions for file in measurement.files)
    assert (left.status, left.moved_to, arrived.status, arrived.moved_from) == (
        "moved",
        "b.py",
        "moved",
        "a.py",
    )
    assert (measurement.totals["python"].churn, measurement.totals["python"].review_churn) == (18, 0)


def test_equal_units_with_another_tree_are_no_move(repo):
    rest = "def part(x):\n    return x[1:]\n"
    repo.change({"a.py": SAVE + rest}, {"a.py": SAVE, "b.py": rest.replace("1:", ":1")})
    assert [listed(file) for file in repo.measure().files] == [[("part", "deleted")], [("part", "added")]]


def test_of_two_copies_only_one_moved(repo):
    repo.change({"a.py": LOAD + SAVE}, {"a.py": SAVE, "b.py": LOAD, "c.py": LOAD})
    assert [file.review_churn for file in repo.measure().files] == [0, 0, 9]


def test_code_that_leaves_the_tests_is_new_to_the_implementation(repo):
    repo.change({"tests/util.py": LOAD + SAVE}, {"tests/util.py": SAVE, "a.py": LOAD})
    assert repo.measure().totals["python"].review_churn == 9


def test_overloads_pair_by_equal_trees_first():
    first, second, third = (f"@overload\ndef f(a: {kind}): ...\n" for kind in ("int", "str", "bytes"))
    (definition,) = measure_sources(second + third, first + second + third).definitions
    assert (definition.status, definition.line) == ("added", 2)


def test_a_getter_and_a_setter_that_both_changed_pair_in_order():
    old = "class A:\n @property\n def x(self): return self.a\n @x.setter\n def x(self, v): self.a = v\n"
    found = measure_sources(old, old.replace("self.a", "self.b")).definitions
    assert [(d.name, d.line, d.units_added, d.units_deleted) for d in found] == [
        ("A.x", 3, 1, 1),
        ("A.x", 5, 1, 1),
    ]


def test_a_new_conditional_definition_moves_no_other():
    old = "if a:\n def f(): return 1\nelse:\n def f(): return 2\n"
    file = measure_sources(old, "if b:\n def g(): pass\n" + old)
    assert listed(file) == [("<module>", "modified"), ("g", "added")]


def test_a_fingerprint_follows_the_code_and_not_its_place():
    plain, shifted, edited = (
        measure_sources("", source).definitions[0].fingerprint
        for source in (SIZE, "# Note\n" + SIZE, SIZE.replace("len", "sum"))
    )
    assert plain == shifted != edited
