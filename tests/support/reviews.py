"""Reviews built by hand, for tests of what shows or posts one."""

from reviewer.model.results import Authorship, ChecklistItem, FileChange, Review, TestOutcome, Totals

BASE, HEAD = "b" * 40, "a1b2c3d" + "0" * 33


def make_item(name="total", **fields):
    defaults = {
        "id": f"rewrite:{name}",
        "title": "Large rewrite",
        "path": "calc/sums.py",
        "line": 52,
        "severity": "medium",
        "evidence": f"Most of `{name}` is new.",
        "question": "Was all of it needed?",
        "fingerprint": "first",
    }
    return ChecklistItem(**defaults | fields)


def make_file(path="calc/sums.py", **fields):
    sizes = {"units_added": 3, "units_deleted": 13, "net_units": -10, "churn": 16, "review_churn": 16}
    return FileChange(**{"path": path, "language": "python", "role": "implementation"} | sizes | fields)


def make_review(**fields):
    totals = Totals(units_added=3, units_deleted=13, net_units=-10, churn=16, review_churn=16, complete=True)
    defaults = {
        "base_commit": BASE,
        "head_commit": HEAD,
        "totals": {"python": totals},
        "files": (make_file(),),
        "authorship": Authorship(),
        "tests": TestOutcome(status="passed", passed=412),
        "checklist": (make_item(),),
        "verdict": "standard-review",
    }
    return Review(**defaults | fields)
