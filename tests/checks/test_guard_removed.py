import pytest

GUARD = "    if amount < 0:\n        raise ValueError('the amount is negative')\n"
RESERVE = "def reserve(n):\n    if n < 0:\n        raise ValueError(n)\n"


def pay(guard="", top="", parameters="user, amount"):
    return f"{top}def pay({parameters}):\n{guard}    ledger.add({parameters})\n    return ledger.total()\n"


CASES = {
    "a raise": (pay(GUARD), pay(), "medium"),
    "a raise that became a return": (pay(GUARD), pay("    if amount < 0:\n        return 0\n"), "medium"),
    "a raise that became an error response": (
        pay(GUARD),
        pay("    if amount < 0:\n        return Response('negative', status=429)\n"),
        "low",
    ),
    "a validating call": (pay("    validate_amount(amount)\n"), pay(), "medium"),
    "a permission check": (pay("    if not user.is_admin:\n        raise Forbidden()\n"), pay(), "high"),
    "a refusal by return": (pay("    if not user.has_permission():\n        return\n"), pay(), "high"),
    "a decorator": (pay(top="@login_required\n"), pay(), "high"),
    "an assert": (pay("    assert amount > 0\n"), pay(), "low"),
    "moved to a helper": (pay(GUARD), pay("    vet(amount)\n", f"def vet(amount):\n{GUARD}"), None),
    "left to an old helper": (
        pay(GUARD, f"def vet(amount):\n{GUARD}"),
        pay("    vet(amount)\n", f"def vet(amount):\n{GUARD}"),
        None,
    ),
    "moved behind two helpers, in other words": (
        pay(GUARD),
        pay(
            "    vet(amount)\n",
            "def vet(n):\n    sign(n)\ndef sign(n):\n    if n <= -1:\n        raise ValueError(n)\n",
        ),
        None,
    ),
    "moved to a helper that answers": (
        pay(GUARD),
        pay("    warn(fault(amount))\n", "def fault(n):\n    return n < 0 and 'the amount is negative'\n"),
        None,
    ),
    "beside a new helper that checks nothing": (
        pay(GUARD),
        pay("    greet()\n", "def greet():\n    print('hello')\n"),
        "medium",
    ),
    "gone with its inner function": (
        pay("    def undo():\n        if amount < 0:\n            raise ValueError\n    on_error(undo)\n"),
        pay(),
        None,
    ),
    "made by the call above": (
        pay(f"    ledger.reserve(amount)\n{GUARD}", RESERVE),
        pay("    ledger.reserve(amount)\n", RESERVE),
        "low",
    ),
    "made by a library's call above": (
        pay(f"    run(amount, check=True)\n{GUARD}"),
        pay("    run(amount, check=True)\n"),
        "low",
    ),
    "below a call that checks nothing": (
        pay(f"    log(amount)\n{GUARD}"),
        pay("    log(amount)\n"),
        "medium",
    ),
    "reworded": (pay(GUARD), pay("    if not amount >= 0:\n        raise BadAmount(amount)\n"), None),
    "its parameter is gone": (pay(GUARD), pay(parameters="user"), None),
    "its parameter is now required": (
        pay("    if amount is None:\n        raise TypeError\n").replace("amount):", "amount=None):"),
        pay(),
        None,
    ),
    "perhaps left to a library": (pay(GUARD), pay("    bank.reserve(amount)\n"), "low"),
    "a permission as data": (pay("    if not permission:\n        return\n"), pay(), None),
    "its result is now kept": (pay("    validate(amount)\n"), pay("    amount = validate(amount)\n"), None),
    "its source refuses too": (
        pay(f"    amount = vet(amount)\n{GUARD}", f"def vet(amount):\n{GUARD}"),
        pay("    amount = vet(amount)\n", f"def vet(amount):\n{GUARD}"),
        None,
    ),
    "an error passed on": (pay("    if user.strict:\n        raise failure\n"), pay(), None),
    "perhaps left to a type": (
        pay(f"    amount = read()\n{GUARD}"),
        pay("    amount: Positive = read()\n"),
        "low",
    ),
    "a type check on what has a new source": (
        pay("    b = books[user]\n    if not isinstance(b, Book):\n        raise TypeError\n    use(b)\n"),
        pay("    b = books.only_book()\n    use(b)\n"),
        "low",
    ),
    "a type check in a model's validator": (
        pay("    if not isinstance(amount, int):\n        raise TypeError\n", "@field_validator('amount')\n"),
        pay(top="@field_validator('amount')\n"),
        "low",
    ),
    "its field is gone": (
        "class Bill:\n    tip: int\n    def pay(self):\n        tip = vars(self)['tip']\n"
        "        if tip and self.paid:\n            raise ValueError\n        return self.paid\n",
        "class Bill:\n    def pay(self):\n        return self.paid\n",
        None,
    ),
    "inlined in another function": (
        pay(
            "    check_sign(amount)\n",
            f"def check_sign(amount):\n{GUARD}def read(amount):\n    return amount\n",
        ),
        pay(top=f"def read(amount):\n{GUARD}    return amount\n"),
        None,
    ),
    "gone with the function that it called": (
        pay("    check_sign(amount)\n", f"def check_sign(amount):\n{GUARD}"),
        pay(),
        "medium",
    ),
    "its function is gone": (pay(GUARD), "", None),
    "the same error follows": (
        f"def pay(amount):\n{GUARD}    raise ValueError(amount)\n",
        "def pay(amount):\n    raise ValueError(amount)\n",
        None,
    ),
    "a feature arrived": (pay("    if amount < 0:\n        raise NotImplementedError\n"), pay(), None),
}


@pytest.mark.parametrize(("before", "after", "severity"), CASES.values(), ids=CASES)
def test_guards(findings, before, after, severity):
    found = findings("guard-removed", {"app.py": before}, {"app.py": after})
    assert [finding.severity for finding in found] == ([severity] if severity else [])


def test_the_finding_points_into_the_base(findings):
    [found] = findings("guard-removed", {"app.py": pay(GUARD)}, {"app.py": pay()})
    assert (found.line, found.in_base) == (2, True)
    assert found.message == "`pay` no longer raises `ValueError` when `amount < 0`."
