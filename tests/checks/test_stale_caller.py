import pytest

TAX = "def tax(price, rate=1):\n    return price * rate\n"
CART = "class Cart:\n    def __init__(self):\n        pass\n    def add(self, item):\n        return item\n"
PROJECT = {
    "src/shop/__init__.py": "from .prices import tax\n",
    "src/shop/prices.py": TAX,
    "src/shop/cart.py": CART,
    "app.py": "import shop\nfrom shop.cart import Cart\n"
    "def run():\n    cart = Cart()\n    cart.add(shop.tax(1, rate=2))\n",
}


def prices(old, new):
    return {"src/shop/prices.py": TAX.replace(old, new)}


def cart(old, new):
    return {"src/shop/cart.py": CART.replace(old, new)}


def moved_to(folder):
    package = [path for path in PROJECT if path.startswith("src/")]
    moved = {path.replace("src/shop", folder): PROJECT[path] for path in package}
    return dict.fromkeys(package) | moved


# The base, the change, the severity, and words from the message.
FIRES = {
    "renamed function": ({}, prices("tax", "duty"), "high", "`tax` is gone"),
    "deleted module": ({}, {"src/shop/cart.py": None}, "high", "`Cart` is gone"),
    "renamed package": ({}, moved_to("src/store"), "high", "moved to `src/store/"),
    "one file behind two modules": (
        {},
        cart("add", "put") | prices("rate", "share"),
        "high",
        "still passes `rate`",
    ),
    "renamed parameter": ({}, prices("rate", "share"), "high", "still passes `rate`"),
    "new parameter": ({}, cart("self, item", "self, item, n"), "high", "does not pass `n`"),
    "fewer parameters": ({}, cart("self, item", "self"), "high", "too many"),
    "constructor": ({}, cart("(self)", "(self, owner)"), "high", "does not pass `owner`"),
    "renamed method": ({}, cart("add", "put"), "high", "`Cart.add` is gone"),
    "through self": (
        {"a.py": CART + "    def two(self):\n        self.add(2)\n"},
        {"a.py": CART.replace("add", "put") + "    def two(self):\n        self.add(2)\n"},
        "high",
        "`Cart.add`",
    ),
}
QUIET = {
    "optional parameter": ({}, prices("rate=1", "rate=1, cap=None")),
    "its package moved under the same name": ({}, moved_to("lib/shop")),
    "annotations": ({}, prices("price,", "price: int,")),
    "re-exported": ({}, {"src/shop/prices.py": "from .b import tax\n", "src/shop/b.py": TAX}),
    "caller changed too": ({}, cart("add", "put") | {"app.py": PROJECT["app.py"].replace("add", "put")}),
    "a namesake": ({"app.py": "def run(seen):\n    seen.add(1)\n"}, cart("add", "put")),
    "may be inherited": ({}, {"src/shop/cart.py": "class Cart(set):\n    pass\n"}),
    "an override of a model's method": (
        {
            "a.py": "class A(BaseModel):\n    def model_dump(self): ...\n",
            "b.py": "from a import A\ndef show(a: A):\n    a.model_dump()\n",
        },
        {"a.py": "class A(BaseModel):\n    pass\n"},
    ),
    "may be inherited from afar": (
        {},
        {"src/shop/cart.py": "class Bag(set):\n    pass\nclass Cart(Bag):\n    pass\n"},
    ),
    "decorated": ({}, prices("def tax(", "@inject\ndef tax(db, other, ")),
}


@pytest.mark.parametrize(("before", "after", "severity", "words"), FIRES.values(), ids=FIRES)
def test_fires_once(findings, before, after, severity, words):
    [finding] = findings("stale-caller", PROJECT | before, after)
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, before, after):
    assert findings("stale-caller", PROJECT | before, after) == []


def test_a_helper_that_tests_share_is_followed(findings):
    before = {"tests/helpers.py": TAX, "tests/test_a.py": "from helpers import tax\n"}
    [finding] = findings("stale-caller", before, {"tests/helpers.py": TAX.replace("tax", "duty")})
    assert (finding.path, finding.severity) == ("tests/test_a.py", "medium")


def test_a_package_named_like_a_standard_module_is_followed(findings):
    before = {"profiling/__init__.py": TAX, "run.py": "from profiling import tax\n"}
    [finding] = findings("stale-caller", before, {"profiling/__init__.py": ""})
    assert finding.path == "run.py"


def test_a_caller_that_does_not_parse_is_reported(repo):
    repo.change({"rates.py": TAX, "old.py": "from rates import tax\nprint 1\n"}, {"rates.py": ""})
    [entry] = repo.review(tests=False).incomplete
    assert (entry.what, entry.paths) == ("the check `stale-caller`", ("old.py",))


def test_a_caller_that_is_commented_out_is_nothing(findings):
    before = {"rates.py": TAX, "old.py": "# from rates import tax\n"}
    assert findings("stale-caller", before, {"rates.py": ""}) == []
