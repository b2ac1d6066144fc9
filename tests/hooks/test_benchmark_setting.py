from tests.support.bench_results import lines, solved


def test_the_hook_holds_a_push_against_the_benchmark_and_survives_its_loss(hooked):
    hooked.configure("baseline = 'bench.jsonl'", "fail_on = 'close-review'")
    large = "".join(f"n{line} = {line}\n" for line in range(30))
    hooked.commit({"large.py": large, "bench.jsonl": lines(solved(20))})
    assert "20 benchmark solutions" in hooked.push("feature").stdout
    assert hooked.published == ["main"]

    hooked.write({"bench.jsonl": None})
    assert "Not done: comparing with the benchmark" in " ".join(hooked.push("feature").stdout.split())
    assert "feature" in hooked.published
