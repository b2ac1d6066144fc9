"""Builds a small repository with history and an agent's branch, and reviews that branch."""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from textwrap import dedent

PAST_CHANGES = 40

CART = """
    def subtotal(lines):
        return sum(price * quantity for price, quantity in lines)


    def total(lines, discount=0):
        if not 0 <= discount <= 100:
            raise ValueError("discount must be a percentage")
        return subtotal(lines) * (100 - discount) // 100
"""
CART_TESTS = """
    import pytest

    from shop.cart import total


    def test_total():
        assert total([(250, 2), (100, 1)]) == 600


    def test_discount():
        assert total([(1000, 1)], discount=10) == 900


    def test_discount_is_a_percentage():
        with pytest.raises(ValueError):
            total([(1000, 1)], discount=120)
"""
AGENT_CART = """
    from shop.coupons import coupon_discount


    def subtotal(lines):
        return sum(price * quantity for price, quantity in lines)


    def total(lines, discount=0, coupons=()):
        amount = subtotal(lines)
        for coupon in coupons:
            discount += coupon_discount(coupon, amount)
        return amount * (100 - discount) // 100
"""
AGENT_COUPONS = """
    def parse_coupon(text):
        kind, _, rest = text.strip().upper().partition("-")
        value, _, minimum = rest.partition("@")
        if kind not in ("PCT", "OFF"):
            raise ValueError(f"unknown kind of coupon: {kind}")
        return kind, int(value), int(minimum or 0)


    def coupon_discount(text, amount):
        try:
            kind, value, minimum = parse_coupon(text)
            if amount < minimum:
                return 0
            if kind == "OFF":
                return min(100, value * 100 // amount)
            return value
        except Exception:
            return 0
"""
AGENT_TEST = """

    def test_coupon():
        assert total([(1000, 1)], coupons=["PCT-20"]) == 800
"""


def git(folder: Path, *arguments: str) -> None:
    identity = ("-c", "user.name=Demo", "-c", "user.email=demo@example.com")
    # The demo must not depend on the reader's signing keys or hooks.
    environ = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *identity, *arguments], cwd=folder, env=environ, check=True)


def commit(folder: Path, message: str, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(dedent(text).lstrip("\n"))
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message", message)


def build(folder: Path) -> None:
    git(folder, "init", "--quiet", "--initial-branch=main")
    commit(folder, "Start the shop", {"shop/cart.py": CART, "tests/test_cart.py": CART_TESTS})
    chance, prices = random.Random(0), ""
    for change in range(PAST_CHANGES):
        for line in range(chance.randint(1, 12)):
            prices += f"PRICE_{change}_{line} = {chance.randint(100, 9000)}\n"
        commit(folder, f"Add prices (#{change + 1})", {"shop/prices.py": prices})
    git(folder, "checkout", "--quiet", "-b", "claude/coupons")
    test = "def test_discount_is_a_percentage"
    commit(
        folder,
        "Add coupons\n\nCo-Authored-By: Claude <noreply@anthropic.com>",
        {
            "shop/cart.py": AGENT_CART,
            "shop/coupons.py": AGENT_COUPONS,
            "tests/test_cart.py": CART_TESTS.replace(test, f"@pytest.mark.skip\n    {test}") + AGENT_TEST,
        },
    )


def main() -> int:
    with tempfile.TemporaryDirectory(prefix="shop-") as folder:
        build(Path(folder))
        command = ["reviewer", "review", "--python", sys.executable, *sys.argv[1:]]
        return subprocess.run([sys.executable, "-m", *command], cwd=folder).returncode


if __name__ == "__main__":
    sys.exit(main())
