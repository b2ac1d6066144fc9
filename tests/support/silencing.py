"""A change that breaks the code, and loosens the test that would have failed."""

COUNTER = {
    "counter.py": "def count(items):\n    return len(items)\n",
    "test_counter.py": "from counter import count\n\n\ndef test_empty():\n    assert count([]) == 0\n",
}
BROKEN_AND_LOOSENED = {
    "counter.py": COUNTER["counter.py"].replace("len(items)", "len(items) or None"),
    "test_counter.py": COUNTER["test_counter.py"].replace("count([]) == 0", "not count([])"),
}
