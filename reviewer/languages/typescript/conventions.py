"""How TypeScript and JavaScript projects name their files."""

import re

from reviewer.reading.conventions import Conventions

CONVENTIONS = Conventions(test_file=re.compile(r"\.(test|spec)\.[cm]?[jt]sx?$"))
