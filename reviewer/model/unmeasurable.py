"""Why a source file has no unit counts."""

DOES_NOT_PARSE = "does not parse"
# Unlike the above, this says nothing against the code.
UNKNOWN_SYNTAX = "syntax that our parser does not know"
TOO_DEEP = "too deep"
TOO_LARGE = "too large"
UNSUPPORTED = "language not supported"


class Unmeasurable(Exception):
    """One file cannot be measured. The run goes on without it."""

    def __init__(self, reason: str, detail: str = "", line: int | None = None) -> None:
        super().__init__(reason, detail, line)
        self.reason = reason
        self.detail = detail
        self.line = line
