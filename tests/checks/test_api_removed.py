import pytest

CART = "class Cart:\n    def add(self):\n        return 1\n"
EMPTY = "    def empty(self):\n        return 0\n"
TAX = "def tax():\n    return 2\n"
PACKAGE = {"shop/__init__.py": "from .cart import Cart\n", "shop/cart.py": CART + EMPTY + TAX}
APPLICATION = {"pyproject.toml": "[project.scripts]\nshop = 'shop.cli:main'\n"}


def moved_to(folder):
    moved = {path.replace("shop", folder): text for path, text in PACKAGE.items()}
    return dict.fromkeys(PACKAGE) | moved


# The base, the change, the severity, and words from the message.
FIRES = {
    "an export": ({}, {"shop/__init__.py": ""}, "medium", "`Cart` is gone"),
    "a method of an export": ({}, {"shop/cart.py": CART + TAX}, "medium", "`Cart.empty`"),
    "not exported": ({}, {"shop/cart.py": CART + EMPTY}, "low", "`tax`"),
    "an application's export": (APPLICATION, {"shop/__init__.py": ""}, "low", "`Cart`"),
    "an application's documented export": (
        APPLICATION | {"docs/api.md": "Make a `Cart`.\n"},
        {"shop/__init__.py": ""},
        "medium",
        "`Cart`",
    ),
    "announced": ({}, {"shop/__init__.py": "", "CHANGELOG.md": "Removed `Cart`.\n"}, "low", "`Cart`"),
    "a package renamed": ({}, moved_to("store"), "low", "moved from `shop/"),
    "a command line's module": (
        {"shop/__init__.py": "from . import cli\n__all__ = ['cli']\n", "shop/cli.py": "x = 1\n"},
        {"shop/__init__.py": "__all__ = []\n", "shop/cli.py": None},
        "low",
        "`cli`",
    ),
}
QUIET = {
    "re-exported": ({}, {"shop/cart.py": "from .tax import tax\n" + CART + EMPTY, "shop/tax.py": TAX}),
    "moved behind its export": (
        {},
        {"shop/__init__.py": "from .b import Cart\n", "shop/b.py": CART + EMPTY, "shop/cart.py": TAX},
    ),
    "inherited now": (
        {},
        {"shop/cart.py": "class Base:\n" + EMPTY + CART.replace("Cart", "Cart(Base)") + TAX},
    ),
    "its package moved under the same name": ({}, moved_to("src/shop")),
    "private": ({"shop/_a.py": TAX}, {"shop/_a.py": ""}),
    "a script": ({"run.py": TAX}, {"run.py": ""}),
}


@pytest.mark.parametrize(("before", "after", "severity", "words"), FIRES.values(), ids=FIRES)
def test_fires_once(findings, before, after, severity, words):
    [finding] = findings("api-removed", PACKAGE | before, after)
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(findings, before, after):
    assert findings("api-removed", PACKAGE | before, after) == []
