"""How a language's projects name their files."""

import re
from typing import NamedTuple


class Conventions(NamedTuple):
    test_file: re.Pattern[str]
