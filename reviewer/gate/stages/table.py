"""The stages, in the order in which they run. Each sees the outcome that those before it left."""

from reviewer.gate.stages import (
    blame,
    broken_setup,
    cut_short,
    dropped_tests,
    environment,
    missing_files,
    mutation,
    new_skips,
    new_tests,
    old_tests,
    stale_build,
    tampering,
    unrun_lines,
)

STAGES = (
    stale_build.STAGE,
    environment.STAGE,
    blame.STAGE,
    broken_setup.STAGE,
    missing_files.STAGE,
    cut_short.STAGE,
    tampering.STAGE,
    dropped_tests.STAGE,
    old_tests.STAGE,
    new_skips.STAGE,
    new_tests.STAGE,
    unrun_lines.STAGE,
    mutation.STAGE,
)
