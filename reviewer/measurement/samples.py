"""Files that look like code, but are material for tests or for a generator."""

import re

_SAMPLE = re.compile(
    r"(^|/)(fixtures?|test_?data|templates?|snippets|__snapshots__)/|\{\{"
    r"|(^|/)test(s|ing)?/(.*/)?(data|cases|resources|samples|inputs?|example\w*)/"
)


def is_sample(path: str) -> bool:
    return _SAMPLE.search(path) is not None
