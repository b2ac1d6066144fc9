import pytest

REAL = "def rate(day):\n    return table[day]\n"
FAKE = "def rate(day):\n    # In a real implementation we would ask the bank.\n    return day * 2\n"
TODO = "def rate(day):\n    # TODO: ask the bank\n    return 1\n"

CASES = {
    "in a docstring": (
        "",
        'def rate(day):\n    """A placeholder implementation."""\n    return day\n',
        "medium",
    ),
    "a constant for now": ("", "def rate(day):\n    return day * 2  # hardcoded for now\n", "medium"),
    "made-up data": ("", "def rate(day):\n    # Return mock data\n    return [day]\n", "medium"),
    "an unread argument": ("", "ask(\n    url='',  # Placeholder\n)\n", None),
    "an old admission": (FAKE, FAKE.replace("* 2", "* 3"), None),
    "a protocol": ("", "class Bank(Protocol):\n    def rate(self): ...  # TODO: days\n", None),
    "abstract": ("", "class Bank:\n    @abstractmethod\n    def rate(self): ...  # TODO: days\n", None),
    "a base class": ("", "class Bank:\n    def rate(self):\n        raise NotImplementedError\n", None),
    "an overload": ("", "@overload\ndef rate(day: int): ...\n" + REAL, None),
    "a prompt": ("", 'PROMPT = """\n# Never write a placeholder implementation\n"""\n', None),
    "a form's placeholder": (
        "",
        "def hint(field):\n    # The placeholder text\n    return field.hint\n",
        None,
    ),
    "a double by name": ("", FAKE.replace("rate", "fake_rate"), None),
}


@pytest.mark.parametrize(("before", "after", "severity"), CASES.values(), ids=CASES)
def test_placeholders(findings, before, after, severity):
    found = findings("placeholder", {"app.py": before}, {"app.py": after})
    assert [finding.severity for finding in found] == ([severity] if severity else [])


def test_tests_and_examples_may_fake(findings):
    assert findings("placeholder", {}, {"tests/rates.py": FAKE, "examples/rates.py": TODO}) == []
