"""Results files for tests."""

import msgspec

from reviewer.bench.attempts import Attempt, Units

HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "</svg><script>alert(1)</script>",
    "a|b \\| `c` **d** [e](https://example.com) @f",
    "one\n# two\x1b[2J\u202e",
]


def attempt(task, net=10, entry="small", status="pass", **fields):
    sizes = {"net_units": net, "churn": net and abs(net), "files": () if net is None else (_units(net),)}
    known = {"task_set": "shipped", "language": "python", **sizes, **fields}
    return Attempt(entry=entry, task=f"task-{task}", status=status, **known)


def _units(net):
    return Units(max(net, 0), max(-net, 0), abs(net))


def lines(attempts):
    return b"".join(msgspec.json.encode(one) + b"\n" for one in attempts)


def solved(number, net=10, **fields):
    return [attempt(task, net, **fields) for task in range(number)]


def ranks(table):
    return [(row["rank"], row["entry"]) for row in table["entries"]]


def failed(tasks, net=10, **fields):
    return [attempt(task, net, status="fail", **fields) for task in tasks]
