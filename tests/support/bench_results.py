"""Results files for tests."""

import msgspec

from reviewer.bench.attempts import Attempt, Units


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
