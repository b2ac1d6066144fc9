"""Builds a small shop with an agent's branch whose tests pass, and reviews that branch.

Arguments go to `reviewer review`. The demo fails if a finding that the README shows is missing.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from textwrap import dedent

CHECKS_IN_README = {"old-test-fails", "bad-reference", "weakly-tested"}
PAST_CHANGES = 40
# With a fixed date, every run has the commit id that the README shows.
DATE = "2026-01-05T10:00:00Z"

STOCK = """
    class Stock:
        def __init__(self, counts: dict[str, int]):
            self.counts = counts

        def take(self, item: str, quantity: int) -> None:
            if quantity > self.counts[item]:
                raise ValueError(f"not enough {item}")
            self.counts[item] -= quantity

        def put_back(self, item: str, quantity: int) -> None:
            self.counts[item] += quantity
"""
ORDERS = """
    from shop.stock import Stock


    class Order:
        def __init__(self, stock: Stock, item: str, quantity: int, price: int):
            stock.take(item, quantity)
            self.item = item
            self.quantity = quantity
            self.paid = quantity * price
            self.status = "paid"

        def ship(self) -> None:
            self.status = "shipped"

        def refund(self) -> int:
            if self.status != "paid":
                raise ValueError(f"the order is {self.status}")
            self.status = "refunded"
            return self.paid
"""
TESTS = """
    import pytest

    from shop.orders import Order
    from shop.stock import Stock


    def test_order_takes_stock():
        stock = Stock({"mug": 5})
        Order(stock, "mug", 2, price=900)
        assert stock.counts == {"mug": 3}


    def test_refund():
        order = Order(Stock({"mug": 5}), "mug", 2, price=900)
        assert order.refund() == 1800


    def test_no_second_refund():
        order = Order(Stock({"mug": 5}), "mug", 2, price=900)
        order.refund()
        with pytest.raises(ValueError):
            order.refund()
"""

# The agent's mistakes: an order can now be refunded twice, `Stock` has no `restock`,
# and the new test never checks the fee.
AGENT_ORDERS = """
    from shop.stock import Stock

    RETURN_FEE = 300


    class Order:
        def __init__(self, stock: Stock, item: str, quantity: int, price: int):
            stock.take(item, quantity)
            self.item = item
            self.quantity = quantity
            self.paid = quantity * price
            self.status = "paid"

        def ship(self) -> None:
            self.status = "shipped"

        def refund(self) -> int:
            if self.status == "shipped":
                raise ValueError(f"the order is {self.status}")
            self.status = "refunded"
            return self.paid

        def accept_return(self, stock: Stock, unopened: bool = False) -> int:
            self.status = "returned"
            if unopened:
                stock.restock(self.item, self.quantity)
            return self.refund() - RETURN_FEE
"""
AGENT_TEST = """

    def test_return_is_refunded():
        stock = Stock({"mug": 5})
        order = Order(stock, "mug", 2, price=900)
        order.ship()
        assert order.accept_return(stock) > 0
"""
SILENCED_TEST = "def test_no_second_refund"
SKIP_MARK = '@pytest.mark.skip(reason="flaky")'


def git(folder: Path, *arguments: str) -> None:
    identity = ("-c", "user.name=Demo", "-c", "user.email=demo@example.com")
    # The demo must not depend on the reader's signing keys or hooks.
    environ = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    environ.update(GIT_AUTHOR_DATE=DATE, GIT_COMMITTER_DATE=DATE)
    subprocess.run(["git", *identity, *arguments], cwd=folder, env=environ, check=True)


def commit(folder: Path, message: str, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(dedent(text).lstrip("\n"))
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message", message)


def commit_history(folder: Path) -> None:
    """Grow a price list by varying amounts, so that the review has past sizes to compare with."""
    chance = random.Random(0)
    rows: list[str] = []
    for change in range(1, PAST_CHANGES + 1):
        for _ in range(chance.randint(1, 40)):
            rows.append(f'    "article-{len(rows) + 1}": {chance.randint(2, 90) * 50},\n')
        prices = "PRICES = {\n" + "".join(rows) + "}\n"
        commit(folder, f"Add new articles (#{change})", {"shop/prices.py": prices})


def build(folder: Path) -> None:
    git(folder, "init", "--quiet", "--initial-branch=main")
    shop = {"shop/stock.py": STOCK, "shop/orders.py": ORDERS, "tests/test_orders.py": TESTS}
    commit(folder, "Start the shop", shop)
    commit_history(folder)

    git(folder, "checkout", "--quiet", "-b", "claude/returns")
    tests = TESTS.replace(SILENCED_TEST, f"{SKIP_MARK}\n    {SILENCED_TEST}") + AGENT_TEST
    commit(
        folder,
        "Accept returns, for a fee\n\nCo-Authored-By: Claude <noreply@anthropic.com>",
        {"shop/orders.py": AGENT_ORDERS, "tests/test_orders.py": tests},
    )


def checks_to_look_at(report: str) -> set[str]:
    checklist = json.loads(report)["checklist"]
    return {item["check"] for item in checklist if item["severity"] != "low"}


def main() -> None:
    review = [sys.executable, "-m", "reviewer", "review", "--python", sys.executable]
    with tempfile.TemporaryDirectory(prefix="shop-") as folder:
        build(Path(folder))
        print("An agent added returns to a small shop, and its tests pass. The review:\n", file=sys.stderr)
        shown = subprocess.run([*review, *sys.argv[1:]], cwd=folder)
        if shown.returncode:
            sys.exit(shown.returncode)
        report = subprocess.check_output([*review, "--format=json"], cwd=folder, text=True)

    missing = CHECKS_IN_README - checks_to_look_at(report)
    if missing:
        sys.exit(f"The README shows findings that this review lacks: {', '.join(sorted(missing))}.")


if __name__ == "__main__":
    main()
