import subprocess
import sys

import pytest

REJECTED = "type Odd = import(\n'x'\n).A[];\n"
FUNCTION = "export function total(rows) {\n  return rows.reduce((a, b) => a + b, 0)\n}\n"


def definitions(file):
    return [(definition.name, definition.status, definition.line) for definition in file.definitions]


@pytest.mark.parametrize("suffix", ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"])
def test_every_suffix_counts_with_typescript(repo, suffix):
    found = repo.change({"a.py": ""}, {f"a.{suffix}": "f(1)", "a.py": "x = 1"}).measure()
    assert found.files[0 if suffix < "py" else 1].language == (
        "typescript" if "t" in suffix else "javascript"
    )
    assert {name: totals.churn for name, totals in found.totals.items()} == {"python": 3, "typescript": 3}


def test_definitions_have_their_names(repo):
    code = """
        import a from 'a'
        export const bound = async () => { const inner = () => 1 }
        export const Button = memo(forwardRef((props) => <b />))
        export default class Cart {
          count = 0
          @logged
          add() {}
          onClick = () => {}
        }
        interface Row {}
        module.exports.old = function () {}
    """
    (file,) = repo.change({"README": ""}, {"a.tsx": code}).measure().files
    assert [(definition.name, definition.line) for definition in file.definitions] == [
        *[("<module>", 1), ("bound", 2), ("Button", 3), ("Cart", 4), ("Cart.add", 6), ("Cart.onClick", 8)],
        *[("Row", 10), ("old", 11)],
    ]


def test_a_move_between_files_is_set_aside(repo):
    found = repo.change(
        {"a.ts": FUNCTION + "a()", "b.js": "b()\n"}, {"a.ts": "a()", "b.js": "b()\n" + FUNCTION}
    )
    assert found.measure().totals["typescript"].review_churn == 0
    assert definitions(found.measure().files[1]) == [("total", "moved", 2)]


def test_rejected_code_beside_the_change_does_no_harm(repo):
    repo.change({"a.ts": FUNCTION + REJECTED}, {"a.ts": FUNCTION.replace("+", "-") + REJECTED})
    assert repo.measure().files[0].churn == 2


def test_rejected_code_in_the_change_is_unmeasured_and_not_blamed(repo):
    review = repo.change({"a.ts": FUNCTION}, {"a.ts": FUNCTION + REJECTED}).review(tests=False)
    assert (review.files[0].churn, review.files[0].unmeasured) == (
        None,
        "syntax that our parser does not know",
    )
    assert review.findings == ()


@pytest.mark.parametrize(
    "code", ["export type * from 'a'", "interface A<in T, out U> {}", "x = <T>y", "x = '\0'"]
)
def test_awkward_but_valid_code_is_measured(repo, code):
    assert repo.change({"README": ""}, {"a.ts": code}).measure().files[0].unmeasured is None


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/a.test.ts", "test"),
        ("src/a.spec.jsx", "test"),
        ("src/__tests__/a.ts", "test"),
        ("src/a.d.ts", "generated"),
        ("static/a.min.js", "generated"),
        ("dist/a.js", "generated"),
        ("vite.config.ts", "config"),
    ],
)
def test_roles(repo, path, role):
    assert repo.change({"README": ""}, {path: "f()"}).measure().files[0].role == role


def test_each_language_has_its_own_baseline(repo):
    repo.commit({"README": ""})
    repo.history([2] * 25, "past.js")
    review = repo.change({}, {"a.ts": FUNCTION * 9, "a.py": "x = 1\n" * 90}).review(tests=False)
    assert {baseline.language: baseline.samples for baseline in review.baselines} == {
        "python": 0,
        "typescript": 25,
    }
    assert {outlier.language for outlier in review.outliers} == {"typescript"}


def test_a_change_to_python_alone_never_loads_tree_sitter(repo):
    repo.commit({"a.ts": "a()"})
    repo.commit({"a.ts": "b()"})
    repo.change({"a.py": ""}, {"a.py": "def f():\n    return 1\n"})
    script = "import sys, reviewer; reviewer.review(tests=False); print('tree_sitter' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=repo.path, text=True) == "False\n"
