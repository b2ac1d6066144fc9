"""The checks that serve every language."""

from reviewer.checks import (
    conditional_tests,
    dependency_changed,
    duplicate_code,
    error_swallowed,
    hidden_code,
    missing_file,
    placeholder,
    removed_tests,
    scratch_file,
    skipped_tests,
    uncollected_tests,
    unparsable,
    weakened_tests,
)
from reviewer.checks.ci import loosened, own_settings
from reviewer.reading.language import Check

# Checks that read the same files stand together, since neighbours share a process and so its syntax trees.
CHECKS = (
    Check("unparsable", unparsable.check),
    Check("bad-reference", missing_file.check),
    Check("hidden-code", hidden_code.check),
    Check("test-skipped", skipped_tests.check, cost=10),
    Check("test-removed", removed_tests.check, cost=8),
    Check("test-removed", uncollected_tests.check, cost=6),
    Check("test-weakened", weakened_tests.check, cost=4),
    Check("test-cannot-fail", conditional_tests.check),
    Check("ci-loosened", loosened.check),
    Check("ci-loosened", own_settings.check, always_runs=True),
    Check("error-swallowed", error_swallowed.check, cost=6),
    Check("placeholder", placeholder.check),
    Check("dependency-changed", dependency_changed.check, cost=3),
    Check("scratch-file", scratch_file.check),
    Check("duplicate-code", duplicate_code.check, cost=6),
)
