"""What one process has read of the base serves the next, and changes no result."""

import json
import subprocess
import sys

# Prints the counts, and then each text that Python's parser was given.
MEASURE = """
import ast, json, msgspec, reviewer
parsed, parse = [], ast.parse
ast.parse = lambda text, *rest: parsed.append(text) or parse(text, *rest)
print(json.dumps([msgspec.to_builtins(reviewer.measure().files), parsed]))
"""


def measure_in_a_new_process(repo):
    return json.loads(subprocess.check_output([sys.executable, "-c", MEASURE], cwd=repo.path))


def test_a_later_review_parses_only_what_differs_from_the_base(repo):
    before = "".join(f"def f{n}(x):\n    return x + {n}\n" for n in range(200))
    repo.change({"a.py": before}, {"a.py": before.replace("x + 7\n", "x - 7\n")})
    files, parsed = measure_in_a_new_process(repo)
    assert (files[0]["churn"], len(parsed)) == (2, 201)
    assert measure_in_a_new_process(repo) == [files, ["def f7(x):\n    return x - 7\n"]]

    (entry,) = repo.path.glob(".git/reviewer/pieces-*/*")
    entry.write_bytes(entry.read_bytes()[:-20])
    assert measure_in_a_new_process(repo) == [files, parsed]


def test_kept_imports_give_the_same_roles_and_follow_the_code(repo):
    modules = {f"app/m{n}.py": f"n = {n}" for n in range(120)}
    repo.change(
        {"main.py": "import docs.render", "docs/render.py": "", **modules}, {"docs/render.py": "a = 1"}
    )
    for _ in range(2):
        assert measure_in_a_new_process(repo)[0][0]["role"] == "implementation"
        assert list(repo.path.glob(".git/reviewer/leads-*/*"))
    repo.git("checkout", "-q", "main")
    repo.commit({"main.py": ""})
    repo.branch("later")
    repo.commit({"docs/render.py": "a = 1"})
    assert measure_in_a_new_process(repo)[0][0]["role"] == "docs"
