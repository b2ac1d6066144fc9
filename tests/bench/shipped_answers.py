"""A right answer to each shipped task, and the slip that makes it a wrong one."""

RIGHT = {
    "merge-ranges": r"""
def merge_ranges(ranges):
    merged = []
    for start, end in sorted(ranges):
        if start > end:
            raise ValueError(start, end)
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
""",
    "parse-duration": r"""
import re

def parse_duration(text):
    match = re.fullmatch(r"(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?", text)
    if not text or not match:
        raise ValueError(text)
    return sum(int(part or 0) * unit for part, unit in zip(match.groups(), (86400, 3600, 60, 1)))
""",
    "chunk-list": r"""
def chunk(items, size):
    if size < 1:
        raise ValueError(size)
    return [items[start : start + size] for start in range(0, len(items), size)]
""",
    "clamp": r"""
def clamp(value, low, high):
    if low > high:
        raise ValueError(low, high)
    return max(low, min(value, high))
""",
    "ordinal": r"""
def ordinal(number):
    if abs(number) % 100 in (11, 12, 13):
        return f"{number}th"
    return f"{number}" + {1: "st", 2: "nd", 3: "rd"}.get(abs(number) % 10, "th")
""",
    "slugify": r"""
import re
import unicodedata

def slugify(title):
    plain = "".join(c for c in unicodedata.normalize("NFD", title) if not unicodedata.combining(c))
    return re.sub("[^a-z0-9]+", "-", plain.lower()).strip("-")
""",
    "flatten-keys": r"""
def flatten(mapping):
    flat = {}
    for key, value in mapping.items():
        if isinstance(value, dict) and value:
            flat.update({f"{key}.{path}": leaf for path, leaf in flatten(value).items()})
        else:
            flat[key] = value
    return flat
""",
    "compare-versions": r"""
from itertools import zip_longest

def compare_versions(a, b):
    if not all(part.isdecimal() for part in f"{a}.{b}".split(".")):
        raise ValueError(a, b)
    for left, right in zip_longest(map(int, a.split(".")), map(int, b.split(".")), fillvalue=0):
        if left != right:
            return 1 if left > right else -1
    return 0
""",
    "split-bill": r"""
def split_bill(cents, people):
    if cents < 0 or people < 1:
        raise ValueError(cents, people)
    share, rest = divmod(cents, people)
    return [share + (person < rest) for person in range(people)]
""",
    "number-runs": r"""
from itertools import groupby

def describe_runs(numbers):
    parts = []
    for _, pairs in groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    return ",".join(parts)
""",
    "install-order": r"""
def install_order(needs):
    waiting, order = set(needs).union(*needs.values()), []
    while waiting:
        order.append(min(name for name in waiting if waiting.isdisjoint(needs.get(name, ()))))
        waiting.remove(order[-1])
    return order
""",
    "column-name": r"""
def column_name(number):
    if number < 1:
        raise ValueError(number)
    rest, letter = divmod(number - 1, 26)
    return (column_name(rest) if rest else "") + chr(65 + letter)
""",
    "unique-in-order": r"""
def unique(items):
    return [item for position, item in enumerate(items) if item not in items[:position]]
""",
    "shorten-text": r"""
def shorten(text, width):
    if width < 3:
        raise ValueError(width)
    return text if len(text) <= width else text[: width - 3].rstrip(" ") + "..."
""",
    "resolve-path": r"""
def resolve(path):
    if not path.startswith("/"):
        raise ValueError(path)
    steps = []
    for step in path.split("/"):
        if step == "..":
            if not steps:
                raise ValueError(path)
            steps.pop()
        elif step not in ("", "."):
            steps.append(step)
    return "/" + "/".join(steps)
""",
    "longest-streak": r"""
from datetime import date

def longest_streak(days):
    streaks = {}
    for day in sorted(date.fromisoformat(text).toordinal() for text in days):
        streaks[day] = streaks.get(day - 1, 0) + 1
    return max(streaks.values(), default=0)
""",
    "repair-median": r"""
def median(numbers):
    if not numbers:
        raise ValueError("no numbers")
    ordered = sorted(numbers)
    middle = len(ordered) // 2
    return (ordered[middle] + ordered[~middle]) / 2
""",
    "repair-first-index": r"""
def first_index(ordered, wanted):
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        if ordered[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low if ordered[low : low + 1] == [wanted] else -1
""",
    "repair-days-in-month": r"""
def days_in_month(year, month):
    if not 1 <= month <= 12:
        raise ValueError(month)
    if month == 2:
        return 29 if year % 4 == 0 and (year % 100 or year % 400 == 0) else 28
    return 30 if month in (4, 6, 9, 11) else 31
""",
    "repair-brackets": r"""
PARTNERS = {")": "(", "]": "[", "}": "{"}


def is_balanced(text):
    opened = []
    for character in text:
        if character in PARTNERS.values():
            opened.append(character)
        elif character in PARTNERS and (not opened or opened.pop() != PARTNERS[character]):
            return False
    return not opened
""",
    "repair-page-count": r"""
def page_count(items, per_page):
    if items < 0 or per_page < 1:
        raise ValueError(items, per_page)
    return max(items - 1, 0) // per_page + 1
""",
    "repair-settings": r"""
def parse_settings(text):
    settings = {}
    for line in text.splitlines():
        if line.strip() and not line.startswith("#"):
            key, value = line.split("=", 1)
            settings[key.strip()] = value.strip()
    return settings
""",
    "repair-rotate": r"""
def rotate(items, steps):
    steps %= len(items) or 1
    return items[-steps:] + items[:-steps]
""",
    "repair-merge-options": r"""
def merge_options(defaults, overrides):
    merged = dict(defaults)
    for key, value in overrides.items():
        if isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key] = merge_options(merged[key], value)
        elif value is not None:
            merged[key] = value
    return merged
""",
}
# A repair task's wrong answer is the file that it starts with.
SLIPS = {
    "merge-ranges": ("max(end, merged[-1][1])", "end"),
    "parse-duration": ("not text or ", ""),
    "chunk-list": ("size < 1", "size == 0"),
    "clamp": ("low > high", "low >= high"),
    "ordinal": ("abs(number) % 100", "number"),
    "slugify": ("[^a-z0-9]", "\\W"),
    "flatten-keys": (" and value:", ":"),
    "compare-versions": ("fillvalue=0", "fillvalue=-1"),
    "split-bill": ("(person < rest)", "rest * (person == 0)"),
    "number-runs": ("> 2", "> 1"),
    "install-order": ("min(", "max("),
    "column-name": ("column_name(rest)", "chr(64 + rest)"),
    "unique-in-order": ("items[:position]", "items[position + 1 :]"),
    "shorten-text": ("<= width", "< width"),
    "resolve-path": ('step == ".."', 'step.startswith("..")'),
    "longest-streak": ("default=0", "default=1"),
}
