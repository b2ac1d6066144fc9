"""The stages, in the order in which they run. Each sees the outcome that those before it left."""

from reviewer.gate.stages import (
    blame,
    broken_setup,
    dropped_tests,
    environment,
    new_tests,
    old_tests,
    tampering,
    unrun_lines,
)

STAGES = (
    environment.STAGE,
    blame.STAGE,
    broken_setup.STAGE,
    tampering.STAGE,
    dropped_tests.STAGE,
    old_tests.STAGE,
    new_tests.STAGE,
    unrun_lines.STAGE,
)
