import json

import pytest
from click.testing import CliRunner

from reviewer.bench.attempts import Units, parse_attempts, read_attempts
from reviewer.bench.selection import latest
from reviewer.cli.main import cli
from tests.support.repository import Repo

METRICS = {
    "units_added": 12,
    "units_deleted": 5,
    "net_units": 7,
    "churn": 17,
    "mode": "full_file",
    "touched_files": ["a.py", "tests/test_a.py"],
    "excluded_files": ["tests/test_a.py"],
}
RECORD = {
    "agent": "modèle",
    "task_id": "shop-1",
    "resolved": True,
    "analysis_status": "ok",
    "metrics": METRICS,
    "human_metrics": METRICS | {"units_added": 3},
}


def run(*arguments):
    return CliRunner().invoke(cli, ["bench", "import", *map(str, arguments)])


def imported(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return parse_attempts(result.stdout_bytes, "output")


def refusal(*arguments):
    result = run(*arguments)
    assert result.exit_code == 2, result.output
    return result.stderr


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@pytest.fixture
def save(tmp_path):
    def save(content, name="my récords.jsonl"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def test_a_parsimony_record_keeps_its_size_and_the_human_one(save):
    [one] = imported(save(jsonl([RECORD])), "--task-set", "verified")
    assert (one.entry, one.task_set, one.task, one.status) == ("modèle", "verified", "shop-1", "pass")
    assert (one.net_units, one.churn, one.reference) == (7, 17, Units(3, 5, 8))


@pytest.mark.parametrize(
    "metrics",
    [
        None,
        METRICS | {"net_units": None},
        METRICS | {"mode": "patch_only"},
        METRICS | {"net_units": 0, "churn": 0, "touched_files": ["tests/test_a.py"]},
    ],
)
def test_what_parsimony_did_not_measure_is_null_with_a_reason(save, metrics):
    [one] = imported(save(jsonl([RECORD | {"metrics": metrics}])))
    assert (one.status, one.net_units, one.churn, bool(one.reason)) == ("pass", None, None, True)


@pytest.mark.parametrize(("resolved", "status"), [(False, "fail"), (None, "error")])
def test_only_a_known_failure_fails(save, resolved, status):
    assert imported(save(jsonl([RECORD | {"resolved": resolved}])))[0].status == status


@pytest.mark.parametrize(
    ("result", "status"), [("unresolved", "fail"), ("failed", "fail"), ("not_graded", "error")]
)
def test_the_evaluation_tells_a_failure_from_no_verdict(save, result, status):
    [one] = imported(save(jsonl([RECORD | {"resolved": False, "evaluation_result": result}])))
    assert one.status == status


def test_a_record_keeps_its_marks(save):
    rough = RECORD | {"task_id": "shop-2", "metrics": METRICS | {"approximate_files": ["a.py"]}}
    own = RECORD | {"task_id": "shop-3", "self_run": True}
    marks = [(one.approximate, one.self_run) for one in imported(save(jsonl([RECORD, rough, own])))]
    assert marks == [(False, False), (True, False), (False, True)]


@pytest.mark.parametrize(
    "as_saved",
    [
        lambda records: "\ufeff" + jsonl(records).replace("\n", "\r\n"),
        lambda records: "\n" + jsonl(records).replace("\n", " \n\n").rstrip(),
        lambda records: json.dumps(records, indent=2),
        lambda records: "\n".join(json.dumps(record, indent=2) for record in records),
        lambda records: jsonl(records).replace(": 7,", ": 7.0,").replace(": 17,", ': "17",'),
    ],
    ids=["windows", "blank lines", "list", "jq", "data frame"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(save, as_saved):
    records = [RECORD, RECORD | {"task_id": "shop\u20282"}]
    assert len(clean := imported(save(jsonl(records)))) == 2
    assert imported(save(as_saved(records))) == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no records"),
        (jsonl([RECORD]).encode("utf-16"), "Save it as UTF-8"),
        (jsonl([RECORD, RECORD])[:-20], "line 2"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "Record 1"),
        (jsonl([RECORD, RECORD | {"resolved": "yes"}]), "Record 2"),
        (json.dumps(RECORD | {"agent": "\ud800"}), "Record 1"),
        (jsonl([RECORD | {"metrics": METRICS | {"net_units": 10**400}}]), "Record 1"),
        (jsonl([RECORD | {"metrics": METRICS | {"net_units": 7.5}}]), "net_units"),
        ('{"format_version": 1}', "holds results already"),
    ],
    ids=range(10),
)
def test_bad_input_is_named_and_nothing_is_written(save, tmp_path, content, cause):
    assert cause in refusal(save(content), "--output", tmp_path / "results.jsonl")
    assert not (tmp_path / "results.jsonl").exists()


def test_a_file_past_the_limit_is_not_read(save):
    with save("").open("wb") as file:
        file.truncate(513 * 2**20)
    assert "over 512 MiB" in refusal(file.name)


def test_output_is_added_to_and_a_second_import_changes_nothing(save, tmp_path):
    results = tmp_path / "results.jsonl"
    for agent in ("a", "b", "a"):
        imported(save(jsonl([RECORD | {"agent": agent}])), "--output", results)
    assert [one.entry for one in read_attempts(results)] == ["a", "b"]


def test_the_input_is_never_the_output(save):
    records = save(jsonl([RECORD]))
    assert "no benchmark result" in refusal(records, "--output", records)
    assert records.read_text(encoding="utf-8") == jsonl([RECORD])


def test_two_records_of_one_attempt_that_disagree_are_not_merged_unseen(save):
    assert "--task-set" in refusal(save(jsonl([RECORD, RECORD | {"resolved": False}])))


START = {"shop/cart.py": "def total(prices):\n    return 0\n", "README.md": "Shop.\n"}
FIX = {"shop/cart.py": "def total(prices):\n    return sum(prices)\n"}
LONG_FIX = {
    "shop/cart.py": "from shop.sums import add\n\ndef total(prices):\n    return add(prices)\n",
    "shop/sums.py": "def add(values):\n    return sum(value for value in values)\n",
    "tests/test_cart.py": "def test_cart():\n    assert 1\n",
    "README.md": "A shop.\n",
}
SHAPES = {
    "jsonl": jsonl,
    "list": json.dumps,
    "object": lambda records: json.dumps({record["instance_id"]: record for record in records}),
}


class SweBench:
    def __init__(self, repo, save):
        self.repo, self.save, self.base = repo, save, repo.commit(START)
        self.real_fix = self.patch(FIX)

    def patch(self, files):
        """The clone is left at that change, and so not at the base commit."""
        self.repo.git("checkout", "-q", "--detach", self.base)
        self.repo.commit(files)
        return self.repo.git("diff", self.base, "HEAD")

    def arguments(self, patches, report=None, shape=jsonl, clone=None):
        predictions = [
            {"instance_id": task, "model_name_or_path": "m", "model_patch": patch}
            for task, patch in patches.items()
        ]
        task = {"repo": "o/shop", "base_commit": self.base, "patch": self.real_fix, "FAIL_TO_PASS": '["t"]'}
        dataset = [task | {"instance_id": name} for name in "abcde"]
        return [
            self.save(shape(predictions), "predictions.json"),
            *("--dataset", self.save(shape(dataset), "lite.json"), "--repo", (clone or self.repo).path),
            *("--report", self.save(json.dumps(report or {"resolved_ids": ["a"]}), "report.json")),
        ]


@pytest.fixture
def swe(repo, save):
    return SweBench(repo, save)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_prediction_measures_as_its_commit_would_and_the_clone_is_untouched(swe, repo, shape):
    real = repo.json("measure", "--base", swe.base)["totals"]["python"]
    patch = swe.patch(LONG_FIX)
    expected = repo.json("measure", "--base", swe.base)["totals"]["python"]
    before = {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}
    [one] = imported(*swe.arguments({"a": patch}, shape=SHAPES[shape]))
    assert (one.entry, one.task_set, one.language, one.status) == ("m", "lite", "python", "pass")
    assert (one.net_units, one.churn, len(one.files)) == (expected["net_units"], expected["churn"], 2)
    assert one.reference == Units(real["units_added"], real["units_deleted"], real["review_churn"])
    assert {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")} == before


def test_absence_from_the_resolved_list_is_no_proof_of_failure(swe):
    report = {"resolved_ids": ["a"], "unresolved_ids": ["b"], "error_ids": ["c"]}
    attempts = imported(*swe.arguments(dict.fromkeys("abcd", swe.real_fix) | {"e": None}, report))
    assert [one.status for one in attempts] == ["pass", "fail", "error", "error", "extract-error"]


def test_a_patch_without_a_size_is_null_and_says_why(swe):
    patches = {
        "a": swe.real_fix.replace("return 0", "return 1"),
        "b": swe.patch({"README.md": "Fixed."}),
        "c": swe.patch({"shop/cart.py": "def total(:\n", "shop/more.py": "a = 1\n"}),
    }
    attempts = imported(*swe.arguments(patches, {"resolved_ids": [*patches]}))
    for one, why in zip(attempts, ["does not apply", "no python", "cannot be measured"], strict=True):
        assert (one.status, one.net_units, one.churn) == ("pass", None, None)
        assert why in one.reason


def test_a_clone_without_the_base_commit_is_named_and_loses_no_size(swe, tmp_path):
    other, results = Repo.create(tmp_path / "other"), tmp_path / "results.jsonl"
    other.commit({"a": "a"})
    patches = {"a": swe.real_fix}
    assert "`o/shop` with --repo" in run(*swe.arguments(patches, clone=other), "--output", results).stderr
    assert read_attempts(results)[0].net_units is None
    for clone in (None, other):
        imported(*swe.arguments(patches, clone=clone), "--output", results)
        assert latest(read_attempts(results))[0].net_units > 0


def test_files_that_do_not_belong_together_are_refused(swe):
    assert "--dataset and --report" in refusal(swe.arguments({"a": ""})[0])
    assert "The dataset lacks `z`" in refusal(*swe.arguments({"z": ""}))
    assert "resolved_ids" in refusal(*swe.arguments({"a": ""}, {"total": 1}))
    assert "names none of" in refusal(*swe.arguments({"a": swe.real_fix}, {"resolved_ids": ["z"]}))
    arguments = swe.arguments({"a": ""})
    assert "each run on its own" in refusal(arguments[0], *arguments)
