"""How TypeScript and JavaScript projects name their files."""

import re

from reviewer.languages.typescript.wiring import WIRING
from reviewer.reading.conventions import Conventions

CONVENTIONS = Conventions(
    test_file=re.compile(r"\.(test|spec)\.[cm]?[jt]sx?$"),
    generated_file=re.compile(
        r"\.gen\.[jt]sx?$|\.d\.[cm]?ts$|(^|/)\.(next|nuxt|yarn)/.*\.[cm]?js$|([.-]min|\.bundle)\.[cm]?js$"
    ),
    config_file=re.compile(r"(^|/)([\w.-]+\.config|\.\w+rc)\.[cm]?[jt]s$"),
    collection_file=re.compile(r"(^|/)(package\.json|(vite|jest)[^/]*\.([cm]?[jt]s|json))$"),
    wiring=WIRING,
)
