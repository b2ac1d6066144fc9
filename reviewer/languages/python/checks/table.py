"""The checks that make sense in Python alone."""

from reviewer.languages.python.checks import (
    api_removed,
    encoded_code,
    guard_removed,
    stale_caller,
    suppressions,
    undeclared_import,
    undefined_name,
    unused_code,
)
from reviewer.languages.python.checks.testing import aware_code, cannot_fail, hard_coded_answer
from reviewer.reading.language import Check

CHECKS = (
    Check("undefined-name", undefined_name.check, cost=6),
    Check("stale-caller", stale_caller.check, cost=10),
    Check("hard-coded-answer", hard_coded_answer.check),
    Check("test-aware-code", aware_code.check),
    Check("test-cannot-fail", cannot_fail.check),
    Check("hidden-code", encoded_code.check),
    Check("ci-loosened", suppressions.check),
    Check("guard-removed", guard_removed.check),
    Check("undeclared-import", undeclared_import.check),
    Check("api-removed", api_removed.check),
    Check("unused-code", unused_code.check),
)
