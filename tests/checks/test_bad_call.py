import pytest

PRICES = """\
from dataclasses import dataclass
def tax(price, rate=1):
    return price * rate
async def fetch() -> dict:
    return {}
class Cart:
    def __init__(self, owner):
        self.owner = owner
    def add(self, item):
        return item
@dataclass
class Line:
    name: str
    count: int
"""
PROJECT = {"shop/__init__.py": "", "shop/prices.py": PRICES}


def calling(body, start=""):
    imports = "from shop.prices import Cart, Line, fetch, tax\n"
    return {"shop/view.py": f"{imports}{start}async def show(cart: Cart, rest):\n    {body}\n"}


def prices(old, new):
    return {"shop/prices.py": PRICES.replace(old, new)}


UNAWAITED = "`fetch` is async, and this line does not await it."
# The base, the change, and the message.
FIRES = {
    "missing": ({}, calling("tax()"), "`tax` needs `price`, which this call does not pass."),
    "invented": ({}, calling("cart.add(1, count=2)"), "`Cart.add` takes no argument `count`."),
    "too many": ({}, calling("tax(1, 2, 3)"), "This call passes more positional arguments than `tax` takes."),
    "twice": ({}, calling("tax(1, price=2)"), "This call passes `price` to `tax` twice."),
    "constructor": ({}, calling("Cart().add(1)"), "`Cart` needs `owner`, which this call does not pass."),
    "dataclass": ({}, calling("Line()"), "`Line` needs `name` and `count`, which this call does not pass."),
    "an argument's line is removed": (
        calling("tax(\n        price=1,\n        rate=2,\n    )"),
        calling("tax(\n        rate=2,\n    )"),
        "`tax` needs `price`, which this call does not pass.",
    ),
    "a new field, in a file that the change leaves alone": (
        calling("Line('a', 1)"),
        prices("count: int", "count: int\n    price: int"),
        "`Line` needs `price`, which this call does not pass.",
    ),
    "never awaited": ({}, calling("fetch()"), UNAWAITED),
    "used as its result": ({}, calling("return fetch().get('a')"), UNAWAITED),
    "as a condition": ({}, calling("if not fetch():\n        return 1"), UNAWAITED),
    "through a variable": (
        {},
        calling("rows = fetch()\n    return rows['a']"),
        "`fetch` is async, and this line uses its result without awaiting it.",
    ),
    "made async": (
        calling("tax(1)"),
        prices("def tax", "async def tax"),
        "`tax` is async, and this line does not await it.",
    ),
    "standard library": (
        {},
        calling("asyncio.sleep(1)", "import asyncio\n"),
        "`sleep` is async, and this line does not await it.",
    ),
}
BIG = "class Big(Cart):\n    def add(self, item, count=1): ...\n"
QUIET = {
    "fits": ({}, calling("return tax(1, rate=2), await fetch()")),
    "there before": (calling("tax()"), calling("print(1)\n    tax()")),
    "unpacked": ({}, calling("tax(1, 2, *rest), Line(**rest)")),
    "wrong type alone": ({}, calling("Line(1, 'a')")),
    "a subclass takes it": ({}, calling("cart.add(1, count=2)", BIG)),
    # As `GzipFile.flush` does.
    "a subclass in a library takes it": (
        {},
        calling("cast(io.IOBase, rest).flush(1)", "import io\nfrom typing import cast\n"),
    ),
    "one of a union takes it": ({}, calling("(cart if rest else set()).add(item=1)")),
    "a decorator may supply it": (
        prices("def tax", "def inject[F](f: F) -> F: ...\n@inject\ndef tax"),
        calling("tax()"),
    ),
    "a library's dataclass": (
        prices("from dataclasses", "from pydantic.dataclasses"),
        calling("Line(name='a', count=1)"),
    ),
    "a library's dataclass with a base": (
        {},
        calling(
            "Bag(size=1)",
            "import pydantic\n@pydantic.dataclasses.dataclass\nclass Bag(Cart):\n    size: int\n",
        ),
    ),
    "an own __new__ over a built-in __init__": (
        {},
        calling(
            "Errors('a', rest, 1)", "class Errors(ExceptionGroup):\n    def __new__(cls, a, b, c): ...\n"
        ),
    ),
    "replaced": ({}, calling("cart.add = print\n    Cart(1).add(1, 2)")),
    "raises": ({}, calling("with pytest.raises(TypeError):\n        tax()", "import pytest\n")),
    "passed on": ({}, calling("job = fetch()\n    asyncio.create_task(job)", "import asyncio\n")),
    "returned": ({}, calling("return fetch()")),
    "closed": ({}, calling("fetch().close()")),
    "told as a stale caller": (calling("tax(1, rate=2)"), prices("rate", "share")),
}


def bad_calls(repo, before, after):
    review = repo.change(PROJECT | before, after).review(tests=False, history=False)
    assert review.incomplete == ()
    return [finding for finding in review.findings if finding.check == "bad-call"]


@pytest.mark.parametrize(("before", "after", "message"), FIRES.values(), ids=FIRES)
def test_fires(repo, before, after, message):
    (finding,) = bad_calls(repo, before, after)
    assert (finding.severity, finding.path, finding.message) == ("high", "shop/view.py", message)


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(repo, before, after):
    assert bad_calls(repo, before, after) == []


def test_passing_tests_do_not_excuse_a_missing_await(repo):
    test = (
        "import asyncio\nfrom shop.view import show\ndef test_show():\n    assert asyncio.run(show(1, 2))\n"
    )
    change = calling("if fetch():\n        return True") | {"test_view.py": test}
    review = repo.change(PROJECT, change).review(history=False)
    assert review.tests.status == "passed"
    assert [finding.severity for finding in review.findings if finding.check == "bad-call"] == ["high"]
