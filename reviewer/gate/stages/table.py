"""The stages, in the order in which they run. Each sees the outcome that those before it left."""

from reviewer.gate.stages import (
    blame,
    broken_setup,
    cut_short,
    dropped_tests,
    environment,
<<<<<<< HEAD
    missing_files,
=======
    new_skips,
>>>>>>> wip-verdicts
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
<<<<<<< HEAD
    missing_files.STAGE,
=======
    cut_short.STAGE,
>>>>>>> wip-verdicts
    tampering.STAGE,
    dropped_tests.STAGE,
    old_tests.STAGE,
    new_skips.STAGE,
    new_tests.STAGE,
    unrun_lines.STAGE,
)
