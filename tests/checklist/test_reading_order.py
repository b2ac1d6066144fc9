def function(name, statements, branches=0):
    body = "    x = 1\n" * statements + "    if x:\n        pass\n" * branches
    return f"def {name}(x):\n{body}    return x\n"


def order(repo, before, after, **options):
    review = repo.change(before, after).review(tests=False, **options)
    return [(stop.definition, stop.reason) for stop in review.reading_order]


def names(stops):
    return [name for name, _ in stops]


def test_an_edit_comes_before_a_new_function_of_its_size(repo):
    stops = order(repo, {"a.py": function("old", 0)}, {"a.py": function("new", 10) + function("old", 10)})
    assert stops == [("old", "+30 −0 units"), ("new", "new, 35 units")]


def test_branches_raise_a_function_but_not_above_one_far_larger(repo):
    code = function("plain", 6) + function("forked", 0, branches=4) + function("long", 20)
    stops = order(repo, {"a.py": ""}, {"a.py": code})
    assert names(stops) == ["long", "forked", "plain"]
    assert stops[1][1] == "new, 21 units"


def test_removals_follow_new_code_with_the_largest_first(repo):
    stops = order(repo, {"a.py": function("small", 1) + function("big", 20)}, {"a.py": function("new", 2)})
    assert names(stops) == ["new", "big", "small"]


def test_a_file_with_an_unusual_change_rises_and_says_why(repo):
    repo.commit({"README.md": "Calc\n"})
    repo.history([1] * 20)
    after = {"a.py": function("alone", 12), "b.py": function("first", 10) + function("second", 5)}
    stops = order(repo, {}, after)
    assert stops[0] == ("first", "new, 35 units, in a file with an unusually large change")
    assert repo.review(tests=False, history=False).reading_order[0].definition == "alone"
